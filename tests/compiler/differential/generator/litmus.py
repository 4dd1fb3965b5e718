"""Kernels whose faults of memory order only another thread can see."""

from generator.ordering import RAISE_ALARM, Atomics
from generator.scope import Block, Scope, Statement
from launch import COUNTS, REPORTS

_ROUNDS = 1000
# How often a group looks for the other, in all. The two need not run at the same time.
_PATIENCE = 10_000_000
_WORDS_IN_LINE = 16


def count_and_report(scope: Scope) -> list[Statement]:
    """For the host to watch: whatever has been reported must have been counted."""
    atomics, adds = Atomics(scope), scope.pick((1, 1, 2, 3))
    which = scope.pick(("item * 7", "item", "item / 3", "ints[item % 4096]", "lid", "group"))
    word = f"state + {COUNTS.start} + ({which} + i) % {scope.pick((2, 16, len(COUNTS)))}"
    count = scope.pick(
        (
            atomics.relaxed("fetch_add", word, "1u"),
            atomics.relaxed("fetch_sub", word, "-1u"),
            f"atomic_fetch_add({word}, 1u)",
            f"atomic_inc((global uint *){word})",
        )
    )
    counting = f"for (int i = 0; i < {adds}; i++) {count};"
    report = f"state + {REPORTS.start} + {scope.pick(('0', 'group', 'item'))} % {len(REPORTS)}"
    if scope.chance(0.25):
        wait = "work_group_barrier(CLK_GLOBAL_MEM_FENCE, memory_scope_device);"
        release = atomics.ordered("fetch_add", "release", report, f"(uint)size * {adds}")
        return [f"{counting}\n{wait}\nif (lid == 0) {{ {release} }}"]
    return [f"{counting}\n{atomics.ordered('fetch_add', 'release', report, f'{adds}u')}"]


def store_buffering(scope: Scope) -> list[Statement]:
    """Each of two groups sets its flag and reads the other's. They may not both read zero."""
    atomics, draft = Atomics(scope), scope.draft
    flags, progress = draft.state(2 * _ROUNDS * _WORDS_IN_LINE), draft.state(2 * _WORDS_IN_LINE)
    own, other = (f"{flags} + (2 * i + {g}) * {_WORDS_IN_LINE}" for g in ("group", "1 - group"))
    order = scope.pick(("relaxed", "relaxed", "seq_cst"))
    arrive = atomics.relaxed("store", f"{progress} + group * {_WORDS_IN_LINE}", "i + 1")
    look = atomics.relaxed("load", f"{progress} + (1 - group) * {_WORDS_IN_LINE}")
    missed = atomics.relaxed("fetch_add", f"{draft.state(_ROUNDS)} + i", "1u")
    lines = [
        f"{arrive};",
        f"while (patience > 0 && {look} <= i) patience--;",
        f"{atomics.call('store', order, own, '1u')};",
        *[f"{atomics.fence('seq_cst')};"] * (order == "relaxed"),
        f"if (!{atomics.call('load', order, other)} && {missed}) {RAISE_ALARM}",
    ]
    head = f"for (uint i = 0, patience = {_PATIENCE}; i < {_ROUNDS}; i++) {{"
    return [Block(head, ["\n".join(lines)])]
