"""A whole kernel, with its helper functions and its launch."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from random import Random

from generator import (
    collectives,
    cooperation,
    features,
    limits,
    litmus,
    memory,
    ordering,
    subroutines,
)
from generator.control import call, observe_all, statements
from generator.datatypes import UINT, Type
from generator.expressions import Expressions, limited
from generator.ranges import Plan, draw_launch
from generator.scope import Block, Bounded, Draft, Helper, Scope, Statement, Variable
from launch import Launch

_PRELUDE = f"""\
#pragma OPENCL FP_CONTRACT OFF
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#define PARAMETERS global uchar *out, global const uchar *ints, global const float *floats, \\
                   global const double *doubles, global const int *ramp, \\
                   global atomic_uint *state, local uint *scratch, int n, int m
#define ARGUMENTS out, ints, floats, doubles, ramp, state, scratch, n, m
{memory.RECORD}
constant int table[8] = {{3, -1, 4, 1, -5, 9, 2, 600}};
uint fold(ulong v) {{ return (uint)v + (uint)(v >> 32) * 7; }}
record shuffled(record r) {{ r.pair[r.tag & 1] = r.total; r.total += r.tag; return r; }}
"""


def _linear(axes: range, position: str, size: str) -> str:
    text = position.format(axes[-1])
    for axis in reversed(axes[:-1]):
        text = f"({text}) * {size.format(axis)} + {position.format(axis)}"
    return text


def _first_id(launch: Launch, axis: int) -> int:
    """Of x, y or z. These must be small, so they leave out an offset that is not."""
    return launch.offset[axis] if launch.offset[axis] < 1 << 10 else 0


def _ids(draft: Draft) -> tuple[str, list[Bounded]]:
    """The declarations that every function starts with, and what they declare."""
    launch, kind = draft.launch, draft.random.choice(("int", "int", "uint", "size_t"))
    axes = range(len(launch.local_size))
    position = "get_global_id({0})"
    if any(launch.offset):
        position = f"({position} - get_global_offset({{0}}))"
    groups, size = draft.groups, draft.group_items
    values = {
        Bounded("item", draft.items - 1): _linear(axes, position, "get_global_size({})"),
        Bounded("lid", size - 1): _linear(axes, "get_local_id({})", "get_local_size({})"),
        Bounded("group", groups - 1, True): _linear(axes, "get_group_id({})", "get_num_groups({})"),
        Bounded("size", size, True): " * ".join(f"get_local_size({axis})" for axis in axes),
    }
    for axis, name in zip(axes, "xyz"):
        first = _first_id(launch, axis)
        shift = f" - {launch.offset[axis]}UL" if first != launch.offset[axis] else ""
        values[Bounded(name, first + launch.global_size[axis] - 1)] = (
            f"get_global_id({axis}){shift}"
        )
        values[Bounded(f"l{name}", launch.local_size[axis] - 1)] = f"get_local_id({axis})"
    text = "".join(f"\n  const {kind} {name.text} = {value};" for name, value in values.items())
    return text, [*values, Bounded("n", launch.n, True), Bounded("m", launch.m, True)]


def _part_ways(scope: Scope, leave: str) -> None:
    """From here on there is no barrier, so any item may return."""
    scope.together = False
    scope.jumps = [leave]


def _helper(
    draft: Draft, shared: list[Variable], earlier: list[Helper], element: Type | None = None
) -> tuple[Helper, Block]:
    """With `element`, it is one of generator/subroutines.py."""
    ids, counters = _ids(draft)
    has_barriers = bool(shared) and not element and draft.random.random() < 0.6
    scope = Scope(draft, has_barriers, shared=shared, counters=counters, helpers=earlier, depth=1)
    scope.in_helper, scope.allows_atomics = True, not element
    name = draft.name(f"{draft.launch.name}_f")
    helper = Helper(name, scope.any_type(), scope.any_type(), has_barriers, element)
    scope.variables = [Variable("h", UINT), Variable("p", helper.parameter)]
    parameters = f"PARAMETERS, uint *sum, {helper.parameter} p"
    if element:
        parameters += f", {subroutines.parameters(scope, element)}"

    def leave() -> str:
        value = limited(helper.result, Expressions(scope, depth=1).value(helper.result))
        return f"*sum = h; return {value};"

    scope.jumps = [leave()]
    body: list[Statement] = [cooperation.exchange(scope)] if has_barriers else []
    body += statements(scope, scope.number(1, 3))
    if element:
        body += [memory.assign(scope), memory.assign(scope), memory.observe(scope)]
    attribute = "__attribute__((noinline)) " if scope.chance(0.15) or element else ""
    head = f"{attribute}{helper.result} {name}({parameters}) {{"
    return helper, Block(f"{head}{ids}\n  uint h = *sum;", body, f"  {leave()}\n}}")


def _share_more(scope: Scope, scratch: Variable) -> str:
    """Declares the kernel's own shared arrays, and fills all of them."""
    arrays, lines, size = [scratch], [], scratch.length
    if scope.chance(0.6):
        arrays.append(Variable("tile", scope.any_type(), length=size))
        lines.append(f"local {arrays[-1].type} tile[{size}];")
    if scope.chance(0.25):
        arrays.append(Variable("board", UINT, length=size))
        lines.append(
            f"global uint *board = {scope.draft.output(UINT, scope.draft.items)} + group * size;"
        )
    lines += cooperation.fill(scope, arrays).splitlines()
    scope.shared = arrays
    return "".join(f"\n  {line}" for line in lines)


def _kernel(scope: Scope, start: str, body: list[Statement], end: str) -> Block:
    launch = scope.draft.launch
    fixed = ", ".join(map(str, [*launch.local_size, 1, 1][:3]))
    attribute = f"__attribute__((reqd_work_group_size({fixed}))) " if scope.chance(0.15) else ""
    parameters = ", ".join(["PARAMETERS", *scope.draft.parameters])
    if scope.draft.sub_group_size:
        attribute += f"__attribute__((intel_reqd_sub_group_size({scope.draft.sub_group_size}))) "
    head = f"{attribute}kernel void {launch.name}({parameters}) {{{start}"
    return Block(head, body, f"  {end}\n}}" if end else "}")


def _program(launch: Launch, *functions: Statement) -> Block:
    return Block(launch.as_comment(), list(functions), "")


def _outermost(draft: Draft) -> tuple[Scope, str]:
    """A kernel's scope, and its first declarations."""
    ids, counters = _ids(draft)
    scope = Scope(draft, True, variables=[Variable("h", UINT)], counters=counters)
    return scope, f"{ids}\n  uint h = item * 2654435761u;"


def _result(draft: Draft) -> str:
    return f"{draft.output(UINT, draft.items)}[item] = h;"


def _shares(random: Random, plan: Plan, probability: float) -> bool:
    """Whether the kernel has barriers and local memory. Joined groups can have neither."""
    if plan.is_narrow:
        probability = {"joined": 0, "fused": 0.9}.get(plan.layout.partition(":")[0], 0.6)
    return random.random() < probability


def _mixture(random: Random, plan: Plan) -> Block:
    """Statements of every kind."""
    large = plan.family == "large"
    collective = plan.family == "collectives"
    shares = _shares(random, plan, 0.5 if large or collective else 0.25)
    launch = draw_launch(random, plan, False, not shares and random.random() < 0.3)
    vector_share = random.choice((0, 0, 0.15, 0.4) if large else (0, 0, 0, 0.15))
    draft = Draft(random, launch, vector_share, *((2, 3) if large else (1, 1)))
    if collective:
        draft.statement_depth, draft.has_group_functions = 2, True
        if not shares or random.random() < 0.7:
            draft.sub_group_size = random.choice(collectives.SUB_GROUP_SIZES)
    if plan.family == "features":
        draft.statement_depth, draft.has_features = 2, True
    result = _result(draft)
    shared = [Variable("scratch", UINT, length=draft.group_items)] * shares

    helpers: list[Helper] = []
    functions: list[Statement] = []
    for _ in range(random.choice((0, 0, 1, 1, 2)) if large else random.random() < 0.1):
        helper, function = _helper(draft, shared, list(helpers))
        helpers.append(helper)
        functions.append(function)

    scope, start = _outermost(draft)
    leave = f"{result} return;"
    scope.jumps, scope.helpers = [leave], helpers
    if shared:
        start += _share_more(scope, shared[0])
    body: list[Statement] = [
        memory.declare(scope) for _ in range(scope.number(2, 3) if large else 1)
    ]
    variables = scope.variables[1:]
    if shared:
        body += statements(scope, scope.number(2, 4) if large else 1)
        body += [collectives.in_work_group(scope)] if collective else []
    _part_ways(scope, leave)
    if scope.chance(0.3):
        body.append(f"if (x >= n + {_first_id(launch, 0)}) return;")
    if large:
        body += statements(scope, scope.number(0, 2) if shared else scope.number(3, 5))
    elif not shared:
        body += statements(scope, scope.number(1, 2))
    if draft.sub_group_size:
        body += [*statements(scope, 1), collectives.in_sub_group(scope)]
    if draft.has_features:
        body += [features.anywhere(scope), features.anywhere(scope)]
    body += observe_all(scope, variables)
    return _program(launch, *draft.definitions, *functions, _kernel(scope, start, body, result))


def _with_subroutines(random: Random, plan: Plan) -> Block:
    shares = _shares(random, plan, 0.35)
    launch = draw_launch(random, plan, False, not shares and random.random() < 0.3)
    draft = Draft(random, launch, random.choice((0, 0, 0.15)), 1, 2)
    shared = [Variable("scratch", UINT, length=draft.group_items)] * shares
    scope, start = _outermost(draft)
    element = scope.any_type()

    helpers: list[Helper] = []
    functions: list[Statement] = []
    for _ in range(scope.number(1, 2)):
        helper, function = _helper(draft, shared, list(helpers), element)
        helpers.append(helper)
        functions.append(function)

    if shared:
        start += _share_more(scope, shared[0])
    for length in (subroutines.WINDOW, scope.pick((4, 8, 21))):
        start += f"\n  {memory.declare_array_of(scope, draft.name('a'), element, length)}"
    start += f"\n  {memory.declare_record(scope)}"
    variables, result = scope.variables[1:], _result(draft)
    scope.helpers = helpers
    body: list[Statement] = []
    if shared:
        body += [*statements(scope, 1), call(scope), cooperation.exchange(scope)]
    _part_ways(scope, f"{result} return;")
    body += [*statements(scope, 1), call(scope), *observe_all(scope, variables)]
    return _program(launch, *functions, _kernel(scope, start, body, result))


def _at_limits(random: Random, plan: Plan) -> Block:
    draft = Draft(random, draw_launch(random, plan, True, random.random() < 0.2), 0)
    scope, start = _outermost(draft)
    chain = limits.chain(scope, ["return;"])
    # A needless store would only slow the build.
    result = _result(draft) if any("h = h" in line for line in chain.lines()) else ""
    return _program(draft.launch, _kernel(scope, start, [chain], result))


def _ordered(random: Random, plan: Plan) -> Block:
    draft = Draft(random, draw_launch(random, plan, True, random.random() < 0.2), 0)
    scope, start = _outermost(draft)
    body: list[Statement] = []
    for _ in range(scope.pick((1, 1, 1, 2))):
        if scope.chance(0.5):
            body.append(scope.pick(ordering.ONCE)(scope))
        else:
            condition = Expressions(scope, depth=0).condition()
            head = scope.pick(("{", "{", f"if {condition} {{", "for (int i = 0; i < m; i++) {"))
            body.append(Block(head, [ordering.anywhere(scope)]))
    return _program(draft.launch, _kernel(scope, start, body, _result(draft)))


def _watched(random: Random, plan: Plan) -> Block:
    # Enough items that the host can look in while they run.
    group = random.choice((16, 64, 100, 256))
    items = (1 << 17) // group * group
    launch = Launch(plan.name, plan.family, [items], [group], [0], 1, 0, watched=True)
    scope, start = _outermost(Draft(random, launch, 0))
    return _program(launch, _kernel(scope, start, litmus.count_and_report(scope), ""))


def _racing(random: Random, plan: Plan) -> Block:
    launch = Launch(plan.name, plan.family, [2], [1], [0], 1, 0)
    scope, start = _outermost(Draft(random, launch, 0))
    return _program(launch, _kernel(scope, start, litmus.store_buffering(scope), ""))


@dataclass(frozen=True)
class Family:
    write: Callable[[Random, Plan], Block]
    # Of every BATCH seeds, those with usual launches and those with narrow ones.
    count: int
    narrow_count: int = 0
    # Kernels that wait for one another are left scalar, as are some of `features`.
    vectorizes: bool = True


FAMILIES = {
    "limits": Family(_at_limits, 73, 14),
    "ordered": Family(_ordered, 24, 7, vectorizes=False),
    "small": Family(_mixture, 17, 25),
    "features": Family(_mixture, 5, 3, vectorizes=False),
    "large": Family(_mixture, 1),
    "collectives": Family(_mixture, 4, 2),
    "calls": Family(_with_subroutines, 4, 7),
    "watched": Family(_watched, 3, vectorizes=False),
    "racing": Family(_racing, 1, vectorizes=False),
}
LAYOUTS = [
    "flat:0",
    *(f"{kind}:{axis}" for kind in ("rows", "joined", "fused") for axis in range(3)),
]
# The narrow seeds take these in turn. An empty one is the compiler's choice.
_LAYOUT_TURNS = [*LAYOUTS, "", "flat:0", "fused:0", ""]
_USUAL_TURNS = [name for name, family in FAMILIES.items() for _ in range(family.count)]
Random(0).shuffle(_USUAL_TURNS)
_NARROW_TURNS = [name for name, family in FAMILIES.items() for _ in range(family.narrow_count)]
# So many seeds in a row hold every family, in its share.
BATCH = len(_USUAL_TURNS) + len(_NARROW_TURNS)


def plan_of(seed: int) -> Plan:
    batch, turn = divmod(seed, BATCH)
    if turn < len(_USUAL_TURNS):
        return Plan(f"k{seed}", _USUAL_TURNS[turn])
    turn -= len(_USUAL_TURNS)
    layout = _LAYOUT_TURNS[(batch + turn) % len(_LAYOUT_TURNS)]
    return Plan(f"k{seed}", _NARROW_TURNS[turn], True, layout)


def family_of(seed: int) -> str:
    return plan_of(seed).family


def generate(seed: int) -> Block:
    plan = plan_of(seed)
    return FAMILIES[plan.family].write(Random(seed), plan)


def source_of(kernels: Iterable[Block]) -> str:
    return _PRELUDE + "".join("\n" + "\n".join(kernel.lines()) + "\n" for kernel in kernels)
