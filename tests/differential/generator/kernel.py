"""A whole kernel, with its helper functions and its launch."""

from collections.abc import Iterable
from math import prod
from random import Random

from generator import cooperation, memory
from generator.control import observe_all, statements
from generator.datatypes import UINT
from generator.expressions import Expressions, limited
from generator.scope import Block, Bounded, Draft, Helper, Scope, Statement, Variable
from launch import Launch

_PRELUDE = f"""\
#pragma OPENCL FP_CONTRACT OFF
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#define PARAMETERS global uchar *out, global const uchar *ints, global const float *floats, \\
                   global const double *doubles, local uint *scratch, int n, int m
#define ARGUMENTS out, ints, floats, doubles, scratch, n, m
{memory.RECORD}
constant int table[8] = {{3, -1, 4, 1, -5, 9, 2, 600}};
uint fold(ulong v) {{ return (uint)v + (uint)(v >> 32) * 7; }}
record shuffled(record r) {{ r.pair[r.tag & 1] = r.total; r.total += r.tag; return r; }}
"""

# For each rank.
_GROUP_SIZES = (
    "1 3 7 8 16 17 31 32 33 48 64 64 65 100 128 129 255 256",
    "1x9 2x32 4x4 5x3 8x8 16x4 16x16 17x3 32x8 64x2 70x3",
    "1x1x5 2x3x4 4x4x4 8x4x2 9x2x3 16x2x2 16x4x4 33x1x2",
)


def _launch(random: Random, name: str) -> Launch:
    shape = random.choice(random.choices(_GROUP_SIZES, (5, 3, 2))[0].split())
    local = [int(size) for size in shape.split("x")]
    sizes = [size * random.randint(1, 4 if len(local) == 1 else 2) for size in local]
    shifted = random.random() < 0.3
    offset = [random.randint(0, 40) if shifted else 0 for _ in local]
    n = random.randint(max(1, sizes[0] // 2), sizes[0])
    return Launch(name, sizes, local, offset, n, random.randint(0, 6))


def _linear(axes: range, position: str, size: str) -> str:
    text = position.format(axes[-1])
    for axis in reversed(axes[:-1]):
        text = f"({text}) * {size.format(axis)} + {position.format(axis)}"
    return text


def _ids(draft: Draft) -> tuple[str, list[Bounded]]:
    """The declarations that every function starts with, and what they declare."""
    launch, kind = draft.launch, draft.random.choice(("int", "int", "uint", "size_t"))
    axes = range(len(launch.local_size))
    position = "get_global_id({0})"
    if any(launch.offset):
        position = f"({position} - get_global_offset({{0}}))"
    groups, size = draft.items // draft.group_items, draft.group_items
    values = {
        Bounded("item", draft.items - 1): _linear(axes, position, "get_global_size({})"),
        Bounded("lid", size - 1): _linear(axes, "get_local_id({})", "get_local_size({})"),
        Bounded("group", groups - 1, True): _linear(axes, "get_group_id({})", "get_num_groups({})"),
        Bounded("size", size, True): " * ".join(f"get_local_size({axis})" for axis in axes),
    }
    for axis, name in zip(axes, "xyz"):
        last = launch.offset[axis] + launch.global_size[axis] - 1
        values[Bounded(name, last)] = f"get_global_id({axis})"
        values[Bounded(f"l{name}", launch.local_size[axis] - 1)] = f"get_local_id({axis})"
    text = "".join(f"\n  const {kind} {name.text} = {value};" for name, value in values.items())
    return text, [*values, Bounded("n", launch.n, True), Bounded("m", launch.m, True)]


def _part_ways(scope: Scope, leave: str) -> None:
    """From here on there is no barrier, so any item may return."""
    scope.together = False
    scope.jumps = [leave]


def _helper(draft: Draft, shared: list[Variable], earlier: list[Helper]) -> tuple[Helper, Block]:
    ids, counters = _ids(draft)
    has_barriers = bool(shared) and draft.random.random() < 0.6
    scope = Scope(draft, has_barriers, shared=shared, counters=counters, helpers=earlier, depth=1)
    name = draft.name(f"{draft.launch.name}_f")
    helper = Helper(name, scope.any_type(), scope.any_type(), has_barriers)
    scope.variables = [Variable("h", UINT), Variable("p", helper.parameter)]

    def leave() -> str:
        value = limited(helper.result, Expressions(scope, depth=1).value(helper.result))
        return f"*sum = h; return {value};"

    scope.jumps = [leave()]
    body: list[Statement] = [cooperation.exchange(scope)] if has_barriers else []
    body += statements(scope, scope.number(1, 3))
    attribute = "__attribute__((noinline)) " if scope.chance(0.15) else ""
    head = f"{attribute}{helper.result} {name}(PARAMETERS, uint *sum, {helper.parameter} p) {{"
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


def generate(seed: int) -> Block:
    random = Random(seed)
    launch = _launch(random, f"k{seed}")
    draft = Draft(random, launch, vector_share=random.choice((0, 0, 0.15, 0.4)))
    result = f"{draft.output(UINT, draft.items)}[item] = h;"
    shared = [Variable("scratch", UINT, length=prod(launch.local_size))] * (random.random() < 0.5)

    helpers: list[Helper] = []
    functions: list[Statement] = []
    for _ in range(random.choice((0, 0, 1, 1, 2))):
        helper, function = _helper(draft, shared, list(helpers))
        helpers.append(helper)
        functions.append(function)

    ids, counters = _ids(draft)
    leave = f"{result} return;"
    scope = Scope(draft, True, [leave], [Variable("h", UINT)], counters=counters, helpers=helpers)
    fixed = ", ".join(map(str, [*launch.local_size, 1, 1][:3]))
    attribute = f"__attribute__((reqd_work_group_size({fixed}))) " if scope.chance(0.15) else ""
    head = (
        f"{attribute}kernel void {launch.name}(PARAMETERS) {{{ids}\n  uint h = item * 2654435761u;"
    )
    if shared:
        head += _share_more(scope, shared[0])
    body: list[Statement] = [memory.declare(scope) for _ in range(scope.number(2, 3))]
    variables = scope.variables[1:]
    if shared:
        body += statements(scope, scope.number(2, 4))
    _part_ways(scope, leave)
    if scope.chance(0.3):
        body.append(f"if (x >= n + {launch.offset[0]}) return;")
    body += statements(scope, scope.number(0, 2) if shared else scope.number(3, 5))
    body += observe_all(scope, variables)
    functions.append(Block(head, body, f"  {result}\n}}"))
    return Block(launch.as_comment(), functions, "")


def source_of(kernels: Iterable[Block]) -> str:
    return _PRELUDE + "".join("\n" + "\n".join(kernel.lines()) + "\n" for kernel in kernels)
