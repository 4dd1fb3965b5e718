"""OpenCL C 3.0's atomics and fences, in patterns that have one right result.

What depends on timing stays in `state`. A pattern either leaves a fixed result in the output, or
raises the alarm on seeing what the memory model forbids. Every wait ends if the work-items run one
after another, in any order.
"""

from collections.abc import Callable
from dataclasses import dataclass

from generator.datatypes import UINT
from generator.expressions import Expressions
from generator.indices import permutation
from generator.scope import Scope
from launch import ALARM

RAISE_ALARM = f"atomic_or((global uint *)state + {ALARM}, 1);"


@dataclass(frozen=True)
class Atomics:
    """Writes each operation in one of the ways that give at least the order asked for."""

    scope: Scope
    reach: str = "memory_scope_device"
    flags: str = "CLK_GLOBAL_MEM_FENCE"

    def fence(self, order: str) -> str:
        return f"atomic_work_item_fence({self.flags}, memory_order_{order}, {self.reach})"

    def call(self, function: str, order: str, *operands: str) -> str:
        orders = [order, "relaxed"] if function.startswith("compare") else [order]
        arguments = [*operands, *(f"memory_order_{each}" for each in orders), self.reach]
        return f"atomic_{function}_explicit({', '.join(arguments)})"

    def relaxed(self, function: str, *operands: str) -> str:
        return self.call(function, "relaxed", *operands)

    def ordered(self, function: str, order: str, *operands: str, result: str = "") -> str:
        """Statements, which assign to `result` if there is one."""
        assign = f"{result} = " if result else ""
        if self.scope.chance(0.3):
            fence = f"{self.fence(self.scope.pick((order, 'acq_rel', 'seq_cst')))};"
            before, after = fence * (order != "acquire"), fence * (order != "release")
            return f"{before} {assign}{self.relaxed(function, *operands)}; {after}".strip()
        if self.reach == "memory_scope_device" and self.scope.chance(0.2):
            return f"{assign}atomic_{function}({', '.join(operands)});"
        return (
            f"{assign}{self.call(function, self.scope.pick((order, order, 'seq_cst')), *operands)};"
        )


def _braced(*lines: str) -> str:
    return "\n  ".join(["{", *filter(None, lines)]) + "\n}"


def _value(scope: Scope) -> str:
    return Expressions(scope, scope.chance(0.3), depth=scope.pick((0, 0, 1))).value(UINT)


def _spin_lock(atomics: Atomics, word: str) -> tuple[str, str]:
    """The statements that take a lock, and that free it. They may use `old`."""
    scope, free = atomics.scope, atomics.ordered("store", "release", word, "0u")
    if scope.chance(0.3):
        function = f"compare_exchange_{scope.pick(('weak', 'strong'))}"
        attempt = atomics.ordered(function, "acquire", word, "&old", "1u", result="won")
        return f"for (bool won = false; !won;) {{ old = 0; {attempt} }}", free
    attempt = atomics.ordered(
        scope.pick(("exchange", "fetch_or")), "acquire", word, "1u", result="old"
    )
    look = f"while ({atomics.relaxed('load', word)}) {{}} " * scope.chance(0.3)
    if scope.chance(0.3):
        free = atomics.ordered("fetch_sub", "release", word, "1u")
    return f"do {{ {look}{attempt} }} while (old);", free


def _ticket_lock(atomics: Atomics, word: str) -> tuple[str, str]:
    serving = f"{word} + 1"
    look = atomics.ordered("load", "acquire", serving, result="old")
    take = f"uint ticket = {atomics.relaxed('fetch_add', word, '1u')};"
    free = atomics.scope.pick((("store", "ticket + 1"), ("fetch_add", "1u")))
    return (
        f"{take} do {{ {look} }} while (old != ticket);",
        atomics.ordered(free[0], "release", serving, free[1]),
    )


def _semaphore(atomics: Atomics, word: str, permits: int = 1) -> tuple[str, str]:
    enter = atomics.ordered("fetch_add", "acquire", word, "1u", result="old")
    back_off = atomics.relaxed("fetch_sub", word, "1u")
    take = f"for (;;) {{ {enter} if (old < {permits}) break; {back_off}; }}"
    if atomics.scope.chance(0.4):
        swap = atomics.ordered(
            "compare_exchange_weak", "acquire", word, "&old", "old + 1", result="won"
        )
        look = f"old = {atomics.relaxed('load', word)};"
        take = f"for (bool won = false; !won;) {{ {look} if (old < {permits}) {{ {swap} }} }}"
    function, amount = atomics.scope.pick((("fetch_sub", "1u"), ("fetch_add", "-1u")))
    return take, atomics.ordered(function, "release", word, amount)


_Lock = Callable[[Atomics, str], tuple[str, str]]
_LOCKS: tuple[_Lock, ...] = (_spin_lock, _spin_lock, _ticket_lock, _semaphore)


def lock(scope: Scope) -> str:
    """Guards a plain sum."""
    draft, kind = scope.draft, scope.pick(_LOCKS)
    which, count = "group", draft.groups
    # A queue that spans threads would crawl on a busy machine.
    if kind is _spin_lock:
        which, count = scope.pick((("0", 1), ("item % 3", 3), (which, count)))
    take, free = kind(Atomics(scope), f"{draft.state(2 * count)} + 2 * ({which})")
    total = f"{draft.output(UINT, count)}[{which}]"
    return _braced(f"uint old, amount = {_value(scope)};", take, f"{total} += amount;", free)


def local_lock(scope: Scope) -> str:
    """Declares local variables, and has barriers."""
    atomics = Atomics(scope, "memory_scope_work_group", "CLK_LOCAL_MEM_FENCE")
    words, total = scope.draft.name("words"), scope.draft.name("total")
    take, free = scope.pick(_LOCKS)(atomics, words)
    clear = f"atomic_init({words}, 0u); atomic_init({words} + 1, 0u); {total} = 0;"
    wait = "work_group_barrier(CLK_LOCAL_MEM_FENCE);"
    return "\n".join(
        [
            f"local atomic_uint {words}[2]; local uint {total};",
            f"if (lid == 0) {{ {clear} }}",
            wait,
            _braced(f"uint old, amount = {_value(scope)};", take, f"{total} += amount;", free),
            wait,
            f"h += {total};",
        ]
    )


def counting_semaphore(scope: Scope) -> str:
    atomics, draft, permits = Atomics(scope), scope.draft, scope.pick((1, 2, 3, 8))
    take, free = _semaphore(atomics, f"{draft.state(draft.groups)} + group", permits)
    inside = f"{draft.state(draft.groups)} + group"
    check = f"if ({atomics.relaxed('fetch_add', inside, '1u')} >= {permits}) {RAISE_ALARM}"
    return _braced("uint old;", take, check, f"{atomics.relaxed('fetch_sub', inside, '1u')};", free)


def _atomic_output(scope: Scope, count: int) -> str:
    return f"(global atomic_uint *){scope.draft.output(UINT, count)}"


def retry(scope: Scope) -> str:
    """An update by compare-and-exchange."""
    atomics, count = Atomics(scope), scope.pick((1, 5))
    word = f"{_atomic_output(scope, count)} + item % {count}"
    new = scope.pick(("old + amount", "old ^ amount", "max(old, amount)", "old * (amount | 1)"))
    order = scope.pick(("relaxed", "acquire", "acq_rel", "seq_cst"))
    swap = atomics.call(
        f"compare_exchange_{scope.pick(('weak', 'strong'))}", order, word, "&old", new
    )
    first = f"uint amount = {_value(scope)}, old = {atomics.relaxed('load', word)};"
    return _braced(first, f"while (!{swap}) {{}}")


def in_program_order(scope: Scope) -> str:
    """Operations on a word that no other item uses."""
    atomics, items = Atomics(scope), scope.draft.items
    word = f"{_atomic_output(scope, items)} + {permutation(scope, 'item', items)}"
    lines = [f"global atomic_uint *own = {word};"]
    for _ in range(scope.number(2, 3)):
        function = scope.pick(
            ("fetch_add", "fetch_add", "fetch_xor", "fetch_min", "exchange", "store", "load")
        )
        operands = ["own"] if function == "load" else ["own", _value(scope)]
        operation = atomics.call(function, scope.pick(("relaxed", "seq_cst")), *operands)
        is_used = function != "store" and scope.chance(0.5)
        lines.append(f"h = h * 3 + {operation};" if is_used else f"{operation};")
    return _braced(*lines)


def last_ticket(scope: Scope) -> str:
    """Each item counts and releases. Whoever acquires the last ticket reads the counts."""
    atomics, draft, bins = Atomics(scope), scope.draft, scope.pick((1, 4, 16))
    if scope.chance(0.3):
        bins, counts = draft.items, f"((global uint *){draft.state(draft.items)})"
        write, read = f"{counts}[item] = {_value(scope)};", f"{counts}[i]"
    else:
        counts = draft.state(bins)
        word = f"{counts} + {Expressions(scope).index(bins)}"
        write = f"{atomics.relaxed('fetch_add', word, _value(scope))};"
        read = atomics.relaxed("load", f"{counts} + i")
    draw, last = (
        atomics.ordered("fetch_add", "acq_rel", draft.state(1), "1u", result="ticket"),
        draft.items,
    )
    if scope.together and scope.chance(0.4):
        write += " work_group_barrier(CLK_GLOBAL_MEM_FENCE, memory_scope_device);"
        draw, last = f"if (lid == 0) {{ {draw} }}", draft.groups
    copy = f"for (int i = 0; i < {bins}; i++) {draft.output(UINT, bins)}[i] = {read};"
    return _braced("uint ticket = -1u;", write, draw, f"if (ticket == {last - 1}) {copy}")


def distinct_tickets(scope: Scope) -> str:
    """Items claim stretches of an array, which must neither overlap nor leave a gap."""
    atomics, draft = Atomics(scope), scope.draft
    order = scope.pick(("relaxed", "acquire", "release", "acq_rel", "seq_cst"))
    claim = atomics.call("fetch_add", order, draft.state(1), "length")
    mark = (
        f"for (uint i = 0; i < length; i++) {draft.output(UINT, 2 * draft.items)}[first + i] += 1;"
    )
    length = scope.pick(("1", "2", f"{_value(scope)} % 3"))
    condition = Expressions(scope, depth=0).condition() if scope.chance(0.5) else "(1)"
    return f"if {condition} " + _braced(f"uint length = {length}, first = {claim};", mark)


def message(scope: Scope) -> str:
    """An item that acquires another's flag must see what that one wrote before."""
    atomics, draft = Atomics(scope), scope.draft
    data, flags = f"((global uint *){draft.state(draft.items)})", draft.state(draft.items)
    function = scope.pick(("store", "fetch_add", "exchange"))
    send = (
        f"{data}[item] = item + 7; {atomics.ordered(function, 'release', f'{flags} + item', '1u')}"
    )
    look = atomics.ordered("load", "acquire", f"{flags} + other", result="ready")
    receive = f"{look} if (ready && {data}[other] != other + 7) {RAISE_ALARM}"
    first = f"uint ready, other = {permutation(scope, 'item', draft.items)};"
    return _braced(first, *draft.random.sample((send, receive), 2))


# Any items may run these, any number of times.
ANYWHERE = (lock, lock, counting_semaphore, retry, in_program_order)
# Every item must run these once, in the kernel's outermost block.
ONCE = (local_lock, last_ticket, last_ticket, distinct_tickets, message)


def anywhere(scope: Scope) -> str:
    return scope.pick(ANYWHERE)(scope)
