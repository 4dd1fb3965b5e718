"""Statements that use the language's optional features, and recursion."""

from dataclasses import replace

from generator.cooperation import LOCAL_BARRIER
from generator.datatypes import INT, INTEGERS, UINT, Type
from generator.expressions import Expressions, checksum
from generator.scope import Scope
from launch import TOTALS

_ROUNDINGS = ("", "", "_rte", "_rtz", "_rtp", "_rtn")


def _observed(scope: Scope, kind: Type, value: str) -> str:
    name = scope.draft.name("t")
    return f"{{ {kind} {name} = {value};\n  {checksum(name, kind)} }}"


def _half(scope: Scope, kind: Type, depth: int) -> str:
    """Each operand is within 99 of zero, so no result overflows."""
    if depth == 0:
        source = Type(scope.pick(("float", "float", "double", "short")), kind.lanes)
        value = f"({source})({Expressions(scope).value(source)})"
        return f"convert_{kind}{scope.pick(_ROUNDINGS)}({value})"
    a, b, c = (
        f"clamp({_half(scope, kind, below)}, ({kind})-99, ({kind})99)"
        for below in (depth - 1, 0, 0)
    )
    forms = (
        *(f"({a} {operator} {b})" for operator in "+-*"),
        f"fma({a}, {b}, {c})",
        f"({a} < {b} ? {a} : {c})",
        f"copysign({a}, {b})",
        f"{scope.pick(('fabs', 'floor', 'ceil', 'trunc', 'rint', '-'))}({a})",
    )
    return scope.pick(forms)


def _half_arithmetic(scope: Scope) -> str:
    kind = replace(scope.any_type(), scalar="half")
    result = replace(kind, scalar=scope.pick(("half", "half", "float", "double", "int")))
    value = _half(scope, kind, scope.number(1, 2))
    return _observed(scope, result, f"convert_{result}{scope.pick(_ROUNDINGS)}({value})")


def _generic_pointer(scope: Scope) -> str:
    """Its address space is known only as it runs. Shared memory is only read."""
    write = Expressions(scope)
    targets = ["&own", f"{scope.draft.output(UINT, scope.draft.items)} + item"]
    targets += [f"scratch + {write.index(scope.draft.group_items)}"] * bool(scope.shared)
    scope.draft.random.shuffle(targets)
    first, second, last = (f"(uint *)({targets[i]})" for i in (0, 1, -1))
    choice = scope.pick(
        (
            f"uint *all[] = {{{first}, {second}, {last}}}, *to = all[{write.index(3)}];",
            f"uint *to = {write.condition()} ? {first} : {write.condition()} ? {second} : {last};",
            f"uint *to = {first}, *other = {last};\n"
            f"  for (int i = {write.index(4)}; i > 0; i--) "
            "{ uint *was = to; h += *to; to = other; other = was; }",
        )
    )
    space = scope.pick(("global", "private"))
    store = scope.pick(("if (!to_local(to)) *to", f"if (to_{space}(to)) *to_{space}(to)"))
    return (
        f"{{ uint own = {write.value(UINT)};\n  {choice}\n"
        "  h = h * 31 + *to + !to_global(to) + 2 * !to_local(to) + 4 * !to_private(to);\n"
        f"  {store} ^= h;\n  h += own; }}"
    )


def _program_variable(scope: Scope) -> str:
    """Each item has an element, and may reach it through a pointer in an initialiser."""
    draft, kind = scope.draft, scope.pick(INTEGERS)
    name = draft.name(f"{draft.launch.name}_g")
    values = ", ".join(str(scope.number(0, 127)) for _ in range(min(draft.items + 1, 9)))
    lines = [
        f"global {kind} {name}[{draft.items + 1}]{scope.pick(('', f' = {{{values}}}'))};",
        f"global {kind} *global {name}_from = {name} + 1;",
    ]
    if scope.chance(0.6):
        draft.definitions += lines
        lines = []
    own = f"{name}[item + 1]"
    place = scope.pick((own, f"{name}_from[item]"))
    update = f"{place} ^= {Expressions(scope).value(kind)};"
    statics = "".join(f"static {line}\n  " for line in lines)
    return f"{{ {statics}{update}\n  {checksum(own, kind)} }}"


def _recursion(scope: Scope) -> str:
    """A cycle of one or two functions, whose frames hold values and an array across calls."""
    draft, write = scope.draft, Expressions(scope)
    names = [draft.name(f"{draft.launch.name}_r") for _ in range(scope.number(1, 2))]
    heads = [f"uint {name}(uint depth, uint v, uint *outer)" for name in names]
    draft.definitions += [f"{head};" for head in heads]
    for head, callee in zip(heads, reversed(names)):
        first = f"{callee}(depth - 1, v * {scope.number(2, 99)} + 1, own + (v & 1))"
        second = f"{callee}(depth / 2, v ^ {scope.number(1, 999)}, outer)"
        step = scope.pick(
            (
                f"return {second};",
                f"v += {first};",
                f"v += {first}; if (v & 2) v ^= {second};",
                f"for (uint i = v % 3; i > 0; i--) v += {first} * i;",
            )
        )
        draft.definitions.append(
            f"{head} {{\n  uint own[2] = {{v, depth}};\n  *outer += v;\n"
            f"  if (depth == 0) return v;\n  {step}\n  return v * 3 + own[0] - own[1];\n}}"
        )
    call = f"{names[0]}({write.index(6)}, {write.value(UINT)}, &outer)"
    return f"{{ uint outer = 1, got = {call};\n  h = h * 31 + got + outer * 3; }}"


def _whole_number(scope: Scope) -> str:
    """So small that every sum of them is exact, in any order."""
    return f"(int)(({Expressions(scope).value(UINT)}) % 9) - 4"


def _float_atomic(scope: Scope) -> str:
    """A part of TOTALS has one type, and operations that commute with each other."""
    parts = [("float", ["add", "sub"]), ("double", ["add", "sub"])]
    parts += [("float", ["min"]), ("double", ["max"]), ("half", ["max"])]
    part, words = scope.pick((0, 0, 0, 1, 1, 2, 3, 4)), len(TOTALS) // len(parts)
    scalar, operations = parts[part]
    index = Expressions(scope).index(scope.pick((1, 4 * words // Type(scalar).bytes)))
    pointer = f"(global atomic_{scalar} *)(state + {TOTALS[part * words]}) + {index}"
    operands = f"{pointer}, ({scalar})({_whole_number(scope)})"
    if scope.chance(0.3):
        return f"atomic_fetch_{scope.pick(operations)}({operands});"
    return f"atomic_fetch_{scope.pick(operations)}_explicit({operands}, memory_order_relaxed);"


def sum_floats_in_group(scope: Scope) -> str:
    at = Expressions(scope).index(scope.draft.group_items)
    add = "atomic_fetch_add_explicit((local atomic_float *)scratch + at, t, memory_order_relaxed);"
    steps = (f"{{ float t = {_whole_number(scope)}; uint at = {at};", "scratch[lid] = 0;", add)
    return f"\n  {LOCAL_BARRIER}\n  ".join([*steps, "h += scratch[lid]; }"])


def _dot_product(scope: Scope) -> str:
    write, signs = Expressions(scope), scope.pick(("uu", "ss", "us", "su"))
    result = UINT if signs == "uu" else INT
    operands = [f"(uint)({write.value(UINT)})" for _ in signs]
    suffix = f"_4x8packed_{signs}_{result}"
    if scope.chance(0.5):
        suffix = ""
        operands = [f"as_{'u' * (s == 'u')}char4({o})" for s, o in zip(signs, operands)]
    if scope.chance(0.5):
        suffix = f"_acc_sat{suffix}"
        operands.append(f"({result})({write.value(result)})")
    return _observed(scope, result, f"dot{suffix}({', '.join(operands)})")


def _bit_field(scope: Scope) -> str:
    write = Expressions(scope)
    kind = replace(scope.pick(INTEGERS), lanes=scope.any_type().lanes)
    bits = 8 * kind.scalar_bytes
    a, b = (f"({kind})({write.value(kind)})" for _ in range(2))
    call = scope.pick(
        (
            f"bitfield_insert({a}, {b}, offset, count)",
            f"bitfield_extract_signed({a}, offset, count)",
            f"bitfield_extract_unsigned({a}, offset, count)",
            f"bit_reverse({a})",
        )
    )
    return (
        f"{{ uint offset = {write.index(bits + 1)};\n"
        f"  uint count = min((uint)({write.index(bits + 1)}), {bits} - offset);\n"
        f"  {_observed(scope, kind, f'as_{kind}({call})')} }}"
    )


def anywhere(scope: Scope) -> str:
    makers = (_half_arithmetic, _generic_pointer, _program_variable, _recursion, _float_atomic)
    return scope.pick((*makers, _dot_product, _bit_field))(scope)
