"""Sequences of statements, and the statements that hold them."""

from collections.abc import Callable

from generator import collectives, cooperation, features, limits, memory, ordering, subroutines
from generator.expressions import Expressions, checksum, limited
from generator.scope import Block, Bounded, Scope, Statement, Variable

_MAX_TRIPS = 6


def statements(scope: Scope, count: int) -> list[Statement]:
    known = len(scope.variables)
    body = [scope.pick_weighted(_choices(scope))(scope) for _ in range(count)]
    return [*body, *observe_all(scope, scope.variables[known:])]


def observe_all(scope: Scope, variables: list[Variable]) -> list[Statement]:
    return [checksum(Expressions(scope).place(v), v.type) for v in variables]


def _choices(scope: Scope) -> dict[Callable[[Scope], Statement], int]:
    nests = max(0, scope.draft.statement_depth - scope.depth)
    cooperates = int(scope.together and bool(scope.shared))
    return {
        memory.declare: 4,
        memory.declare_array: 1,
        memory.declare_record: 1,
        memory.assign: 12,
        memory.assign_through_pointer: 1,
        memory.observe: 3,
        memory.load_at_edge: 2,
        memory.store: 5,
        memory.store_for_group: 1,
        memory.update_atomically: 2 * scope.allows_atomics,
        limits.within_kernel: 2,
        # Rare, since a wait leaves the whole kernel scalar.
        ordering.anywhere: int(scope.chance(0.2) and scope.allows_atomics),
        cooperation.barrier: 3 * cooperates,
        cooperation.exchange: 10 * cooperates,
        cooperation.count_atomically: 2 * cooperates,
        cooperation.reduce_in_tree: 3 * cooperates,
        cooperation.scan: 2 * cooperates,
        collectives.in_sub_group: 30 * bool(scope.draft.sub_group_size),
        collectives.in_work_group: 12 * cooperates * scope.draft.has_group_functions,
        features.anywhere: 40 * scope.draft.has_features,
        features.sum_floats_in_group: 6 * cooperates * scope.draft.has_features,
        call: 4 * any(scope.together or not helper.has_barriers for helper in scope.helpers)
        + 12 * any(helper.element for helper in scope.helpers),
        _jump: 4 * len(scope.jumps) if scope.depth else 0,
        _branch: 5 * nests,
        _loop: 5 * nests,
        _switch: nests,
    }


def _nested(scope: Scope) -> list[Statement]:
    return statements(scope, scope.number(1, scope.draft.statement_depth))


def _is_uniform(scope: Scope) -> bool:
    return scope.chance(0.6 if scope.together else 0.25)


def _condition(scope: Scope, uniform: bool) -> str:
    condition = Expressions(scope, uniform).condition()
    if not uniform and scope.chance(0.15):
        return f"({condition} {scope.pick(('&&', '||'))} (h = h * 5 + 1) % 3 != 0)"
    return condition


def _jump(scope: Scope) -> str:
    condition = _condition(scope, scope.together or scope.chance(0.2))
    return f"if {condition} {{ h += {scope.number(1, 99)}; {scope.pick(scope.jumps)} }}"


def call(scope: Scope) -> str:
    helper = scope.pick([h for h in scope.helpers if scope.together or not h.has_barriers])
    value = Expressions(scope, scope.chance(0.3), depth=1).value(helper.parameter)
    result = Variable(scope.draft.name("v"), helper.result)
    scope.variables.append(result)
    arguments = f"ARGUMENTS, &h, {limited(helper.parameter, value)}"
    if helper.element:
        arguments += f", {subroutines.arguments(scope, helper.element)}"
    return f"{result.type} {result.name} = {helper.name}({arguments});"


def _branch(scope: Scope) -> Block:
    uniform = _is_uniform(scope)
    head = f"if {_condition(scope, uniform)} {{"
    branch = Block(head, _nested(scope.inner(uniform)))
    if scope.chance(0.5):
        return branch
    return Block("{", [branch, Block("else {", _nested(scope.inner(uniform)))])


def _switch(scope: Scope) -> Block:
    uniform = _is_uniform(scope)
    selector = Expressions(scope, uniform).index(6)
    labels = [f"case {value}" for value in scope.draft.random.sample(range(6), scope.number(2, 3))]
    if scope.chance(0.6):
        labels.insert(scope.number(0, len(labels)), "default")
    cases: list[Statement] = [
        Block(f"{label}: {{", statements(scope.inner(uniform), 1), scope.pick(("} break;", "}")))
        for label in labels
    ]
    return Block(f"switch ({selector}) {{", cases)


def _loop(scope: Scope) -> Block:
    uniform = _is_uniform(scope)
    # Items may part ways inside a loop whose own bounds are uniform.
    inner = scope.inner(uniform and scope.chance(0.7))
    write, draft = Expressions(scope, uniform), scope.draft
    i, kind = draft.name("i"), scope.pick(("int", "int", "uint", "size_t", "uchar"))
    trips = str(scope.number(2, _MAX_TRIPS)) if scope.chance(0.2) else write.index(_MAX_TRIPS + 1)
    goes_on = f"++{i} < {_MAX_TRIPS} && {_condition(scope, uniform)}"
    forms = [
        (f"for ({kind} {i} = 0; {i} < {trips}; {i}++) {{", "}", _MAX_TRIPS),
        (f"for ({kind} {i} = {trips}; {i} > 0; {i}--) {{", "}", _MAX_TRIPS),
        (f"{kind} {i} = 0;\nwhile ({goes_on}) {{", "}", _MAX_TRIPS),
        (f"{kind} {i} = 0;\ndo {{", f"}} while ({goes_on});", _MAX_TRIPS),
    ]
    if not uniform:
        end = scope.number(1, 3 * draft.group_items)
        forms.append((f"for (int {i} = lid; {i} < {end}; {i} += size) {{", "}", end))
    head, tail, most = scope.pick(forms)
    if not head.startswith("for"):
        tail += f"\nh += {i};"

    inner.counters = [*scope.counters, *2 * [Bounded(i, most, uniform)]]
    inner.jumps = list(dict.fromkeys([*inner.jumps, "break;", "continue;"]))
    if not inner.together and scope.chance(0.3):
        inner.jumps = [*inner.jumps, f"goto after_{i};"]
        tail += f"\nh ^= 0x55;\nafter_{i}:;"
    return Block(head, [memory.assign(inner), *_nested(inner)], tail)
