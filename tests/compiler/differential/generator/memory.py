"""Statements that hold no others and no barrier: declarations, assignments and stores."""

from dataclasses import replace

from generator.datatypes import INT, UINT, Type
from generator.expressions import Expressions, checksum, input_array, limited
from generator.indices import counter, own_element
from generator.scope import Scope, Variable
from launch import INPUT_BYTES

RECORD = "typedef struct { char tag; float weight; short pair[2]; ulong total; } record;"
_FIELDS = (("tag", "char", 0), ("weight", "float", 0), ("pair", "short", 2), ("total", "ulong", 0))


def _stored(scope: Scope, kind: Type, uniform: bool = False) -> str:
    return limited(kind, Expressions(scope, uniform or scope.chance(0.15)).value(kind))


def declare(scope: Scope) -> str:
    variable = Variable(
        scope.draft.name("v"), scope.any_type(), scope.together and scope.chance(0.3)
    )
    text = f"{variable.type} {variable.name} = {_stored(scope, variable.type, variable.uniform)};"
    scope.variables.append(variable)
    return text


def declare_array(scope: Scope) -> str:
    name, kind, length = scope.draft.name("a"), scope.any_type(), scope.pick((2, 3, 4, 8, 13, 40))
    return declare_array_of(scope, name, kind, length)


def declare_array_of(scope: Scope, name: str, kind: Type, length: int) -> str:
    first = f"{input_array(kind.element)}[{Expressions(scope).index(1024)} + i]"
    scope.variables.append(Variable(name, kind, length=length))
    fill = f"for (int i = 0; i < {length}; i++) {name}[i] = ({kind})({first});"
    return f"{kind} {name}[{length}];\n{fill}"


def fields_of(record: str) -> list[Variable]:
    return [Variable(f"{record}.{name}", Type(kind), length=size) for name, kind, size in _FIELDS]


def declare_record(scope: Scope) -> str:
    name, simple = scope.draft.name("r"), Expressions(scope, depth=0)
    tag, weight, pair, total = (simple.value(Type(scalar)) for _, scalar, _ in _FIELDS)
    text = f"record {name} = {{{tag}, {weight}, {{{pair}, 7}}, {total}}};"
    if scope.chance(0.5):
        text += f"\nif {simple.condition()} {name} = shuffled({name});"
    scope.variables += fields_of(name)
    return text


def assign(scope: Scope) -> str:
    variable = scope.pick([v for v in scope.variables if scope.together or not v.uniform])
    if variable.name == "h":
        return observe(scope)
    place, kind = Expressions(scope, variable.uniform).place(variable), variable.type
    if kind.lanes > 1 and scope.chance(0.3):
        place, kind = f"{place}.s{scope.number(0, kind.lanes - 1):x}", kind.element
    return f"{place} = {_stored(scope, kind, variable.uniform)};"


def assign_through_pointer(scope: Scope) -> str:
    options = [v for v in scope.variables if not v.uniform]
    first, write = scope.pick(options), Expressions(scope, depth=1)
    second = scope.pick([v for v in options if v.type == first.type])
    pointer = f"{write.condition()} ? &{write.place(first)} : &{write.place(second)}"
    if "h" in (first.name, second.name):
        return f"*({pointer}) += {write.value(UINT)};"
    return f"*({pointer}) = {_stored(scope, first.type)};"


def observe(scope: Scope) -> str:
    variable = scope.pick([*scope.variables, *scope.shared])
    return checksum(Expressions(scope).place(variable), variable.type)


def load_at_edge(scope: Scope) -> str:
    """The items that skip this load would touch the closed page before or after the input."""
    own, kind = counter(scope, False), scope.any_type(1)
    bound = scope.pick(("n", str(scope.number(0, min(own.most, 1024)))))
    array, count = input_array(kind), INPUT_BYTES // kind.bytes
    guard, element = scope.pick(
        [
            (f"{own.text} < {bound}", f"{array}[{count} - {bound} + {own.text}]"),
            (f"{own.text} < {bound}", f"{array}[{bound} - 1 - {own.text}]"),
            (f"{own.text} >= {bound}", f"{array}[{own.text} - {bound}]"),
            (f"{own.text} > {own.most}", f"{array}[{count} + m]"),
        ]
    )
    return f"if ({guard}) {checksum(element, kind)}"


def store(scope: Scope) -> str:
    kind, own = scope.any_type(), own_element(scope)
    value = _stored(scope, kind)
    if kind.lanes == 3 or (kind.lanes > 1 and scope.chance(0.3)):
        array = scope.draft.output(kind.element, own.most * kind.lanes)
        return f"vstore{kind.lanes}({value}, {own.text}, {array});"
    operator = "=" if kind.is_float else scope.pick(("=", "=", "^="))
    return f"{scope.draft.output(kind, own.most)}[{own.text}] {operator} {value};"


def store_for_group(scope: Scope) -> str:
    draft, kind = scope.draft, scope.any_type(1)
    array = draft.output(kind, draft.groups)
    writer = scope.pick((0, scope.number(0, draft.group_items - 1)))
    return f"if (lid == {writer}) {array}[group] = {_stored(scope, kind)};"


def atomic_update(scope: Scope, pointer: str, kind: Type, value: str) -> str:
    """One operation that commutes with itself, and whose result is not used."""
    if kind.bytes == 8:
        return f"atom_add({pointer}, {value});"
    operation = scope.pick(("add", "add", "sub", "xor", "or", "and", "min", "max", "inc", "dec"))
    operand = "" if operation in ("inc", "dec") else f", {value}"
    return f"atomic_{operation}({pointer}{operand});"


def update_atomically(scope: Scope) -> str:
    kind, count = scope.pick((INT, UINT, replace(UINT, scalar="ulong"))), scope.pick((1, 7, 64))
    pointer = f"{scope.draft.output(kind, count)} + {Expressions(scope).index(count)}"
    return atomic_update(scope, pointer, kind, _stored(scope, kind))
