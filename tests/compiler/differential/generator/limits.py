"""Chains of arithmetic that take an id to the limit of a type, and then use it.

Unsigned values wrap between one item and the next. Signed ones would overflow, but only in items
that a guard keeps out.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import count

from generator import exact
from generator.cooperation import LOCAL_BARRIER
from generator.datatypes import INT, LONG, UINT, ULONG, Type
from generator.exact import Row, Term, arithmetic, cast, compare, constant
from generator.expressions import checksum
from generator.guards import ITEM, LOADED_ITEM, Place, rows_of
from generator.scope import Block, Scope, Statement
from launch import INPUT_BYTES

_TYPES = {INT: 12, LONG: 5, UINT: 4, ULONG: 2}
_TYPES |= {Type(name): 1 for name in ("char", "uchar", "short", "ushort")}
_MAX_TRIPS = 10
_ATTEMPTS = 10

# Writes what follows from a value, with so many more steps. It may raise Undefined.
Move = Callable[[Place, Term, int], list[Statement]]


def chain(scope: Scope, exits: Sequence[str]) -> Block:
    """`exits` are the statements by which any item may leave."""
    rows = rows_of(scope.draft.launch)
    place = Place(scope, rows, scope.pick(rows), scope.together, exits)
    axis = scope.pick((0, 0, scope.number(0, len(scope.draft.launch.offset) - 1)))
    name = f"get_{scope.pick(('global', 'global', 'global', 'local'))}_id({axis})"
    start = ITEM if scope.chance(0.15) else exact.variable(name, ULONG)
    steps = scope.pick((1, 1, 1, 2, 2, 3, 4))
    return Block("{", _let(place, cast(start, scope.pick_weighted(_TYPES)), steps))


def within_kernel(scope: Scope) -> Block:
    return chain(scope, () if scope.together else scope.jumps)


def _go_on(place: Place, v: Term, steps: int) -> list[Statement]:
    moves: dict[Move, int] = {_widen: 2, _test: 1, _index: 2, _test_and_widen: 4}
    if steps:
        loops = int(not place.in_loop)
        moves = {
            _advance: 8,
            _pass_limit: 10,
            _reshape: 3,
            _convert: 2,
        }
        moves |= {_count: 2 * loops, _carry: 2 * loops}
        moves[_test_beside_limit] = 6
        moves[_wait] = 2 * place.together
    if place.scope.chance(0.1):
        place = replace(place, pivot=place.scope.pick(place.rows))
    for _ in range(_ATTEMPTS):
        try:
            return place.scope.pick_weighted(moves)(place, v, steps - 1)
        except exact.Undefined:
            continue
    return _widen(place, v, 0)


def _let(place: Place, term: Term, steps: int) -> list[Statement]:
    v = place.define(term)
    return [f"{v.type} {v.text} = {term.text};", *_go_on(place, v, steps)]


def _compute(place: Place, operand: Term, term: Term, steps: int) -> list[Statement]:
    scope, guard = place.scope, place.guard(operand, term.value)
    if guard and scope.chance(0.15):
        other = scope.pick((cast(operand, term.type), constant(term.type, 0)))
        return _let(place, exact.choice(guard, term, other), steps)
    if guard and place.together and scope.chance(0.15):
        inner = place.where(guard)
        v = inner.define(term)
        head = f"{v.type} {v.text};\nif {guard.text} {v.text} = {term.text};\n{LOCAL_BARRIER}"
        return [Block(f"{head}\nif {guard.text} {{", _go_on(inner, v, steps))]
    return place.under(guard, lambda inner: _let(inner, term, steps))


def _limit(scope: Scope, kind: Type) -> int:
    """Mostly one of the type's own. The others are where a cast of it would wrap."""
    own = (kind.least, kind.most)
    return kind.wrap(
        scope.pick((*own, *own, *own, 0, scope.pick(scope.pick_weighted(_TYPES).limits)))
    )


def _moved(place: Place, v: Term, target: int) -> Term:
    """A sum or difference that is `target` at the pivot."""
    kind, now = v.type, v.value(place.pivot)
    form = place.scope.pick_weighted({"v + u": 6, "v - u": 3, "u - v": 1})
    u = {"v + u": target - now, "v - u": now - target, "u - v": target + now}[form]
    if not kind.is_unsigned and kind.bytes >= 4 and kind.wrap(u) != u:
        # It is too far for one step.
        from_zero = arithmetic(v, "-", place.uniform(kind, now))
        return arithmetic(from_zero, "+", place.uniform(kind, target))
    operands = {"v": v, "u": place.uniform(kind, u)}
    left, symbol, right = form.split()
    return arithmetic(operands[left], symbol, operands[right])


def _advance(place: Place, v: Term, steps: int) -> list[Statement]:
    scope, kind = place.scope, v.type
    target = _limit(scope, kind)
    factor = kind.clamp(scope.pick((2, 3, 4, 8, 100, 1 << 16, (1 << 16) + 1, 1 << 26, -1, -2))) or 2
    times = place.uniform(kind, factor) if scope.chance(0.2) else constant(kind, factor)
    forms: dict[Callable[[], Term], int] = {
        lambda: _moved(place, v, target): 12,
        lambda: arithmetic(_moved(place, v, int(target / factor)), "*", times): 2,
        lambda: _moved(place, arithmetic(v, "*", times), target): 2,
        lambda: _moved(place, arithmetic(v, scope.pick("+-"), cast(ITEM, kind)), target): 1,
        lambda: arithmetic(v, scope.pick("+-"), constant(kind, scope.number(1, 5))): 1,
    }
    return _compute(place, v, scope.pick_weighted(forms)(), steps)


def _pass_limit(place: Place, v: Term, steps: int) -> list[Statement]:
    """Adds a limit to the distance from the pivot, so that the items on one side pass it."""
    scope, kind = place.scope, v.type
    distance = arithmetic(v, "-", place.uniform(kind, v.value(place.pivot)))
    limit = place.uniform(kind, scope.pick((kind.least, kind.least, kind.most)))

    def write(inner: Place) -> list[Statement]:
        d = inner.define(distance)
        rest = _compute(inner, d, arithmetic(d, "+", limit), steps)
        # A second use keeps LLVM from joining the two sums, which would drop their flags.
        return [f"{kind} {d.text} = {distance.text};", f"h = h * 31 + (uint){d.text};", *rest]

    return place.under(place.guard(v, distance.value), write)


def _nearby(place: Place, v: Term) -> Term:
    """A uniform value that is near `v` at the pivot."""
    return place.uniform(v.type, v.type.clamp(v.value(place.pivot) + place.scope.number(-4, 4)))


def _reshape(place: Place, v: Term, steps: int) -> list[Statement]:
    scope, kind = place.scope, v.type
    bit = scope.number(1, 8 * kind.bytes - 2)
    mask = scope.pick((1, (1 << bit) - 1, -(1 << bit), 1 << bit, _limit(scope, kind), -1))
    divisor = kind.clamp(scope.pick((2, 3, 64, 100, 1 << bit, kind.most)))
    term = scope.one_of(
        lambda: arithmetic(v, scope.pick("/%"), place.uniform(kind, divisor)),
        lambda: arithmetic(v, ">>", constant(kind, scope.pick((1, bit, 8 * kind.bytes - 1)))),
        lambda: arithmetic(v, scope.pick("&|^"), place.uniform(kind, mask)),
        lambda: exact.call(scope.pick(exact.FUNCTIONS), v, _nearby(place, v)),
        lambda: exact.call(scope.pick(("min", "max")), v, _nearby(place, v)),
        lambda: exact.choice(_comparison(place, v), v, _moved(place, v, _limit(scope, kind))),
        lambda: exact.magnitude(v),
    )
    return _compute(place, v, term, steps)


def _convert(place: Place, v: Term, steps: int) -> list[Statement]:
    return _let(place, cast(v, place.scope.pick_weighted(_TYPES)), steps)


def _wait(place: Place, v: Term, steps: int) -> list[Statement]:
    before = _widen(place, v, 0) if place.scope.chance(0.3) else []
    return [*before, LOCAL_BARRIER, *_go_on(place, v, steps)]


def _trips(start: Term, counter: Term, step: Term, goes_on: Term) -> Callable[[Row], list[Row]]:
    """Runs a loop for one item. `goes_on` may read the number of trips made, as `trip`."""

    def run(row: Row) -> list[Row]:
        rows = [row | {counter.text: start.value(row), "trip": 0}]
        for trip in count(1):
            if not goes_on.value(rows[-1]):
                break
            if trip > _MAX_TRIPS:
                raise exact.Undefined
            rows.append(rows[-1] | {counter.text: step.value(rows[-1]), "trip": trip})
        return rows[:-1]

    return run


def _inside(place: Place, trips: Callable[[Row], list[Row]], together: bool) -> Place:
    if not (rows := [each for row in place.rows for each in trips(row)]):
        raise exact.Undefined
    exits = () if together else (*place.exits, "break;", "continue;")
    return replace(place.with_rows(rows), together=together, exits=exits, in_loop=True)


def _count(place: Place, v: Term, steps: int) -> list[Statement]:
    """A loop from the value to a bound. An item that has left it would soon overflow."""
    scope, kind = place.scope, v.type
    j, stride = exact.variable(scope.draft.name("j"), kind), scope.pick((1, 1, 2, 3, 16, 64))
    symbol, sign, tests = scope.pick((("+", 1, ("<", "<", "<=")), ("-", -1, (">", ">="))))
    end = kind.clamp(v.value(place.pivot) + sign * stride * scope.number(0, 3))
    goes_on = compare(j, scope.pick((*tests, "!=")), place.uniform(kind, end))
    step = arithmetic(j, symbol, constant(kind, stride))
    trips = _trips(v, j, step, goes_on)
    head = f"for ({kind} {j.text} = {v.text}; {goes_on.text}; {j.text} = {step.text}) {{"
    return place.under(
        place.guard(v, trips),
        lambda outer: [Block(head, _go_on(_inside(outer, trips, False), j, steps))],
    )


def _carry(place: Place, v: Term, steps: int) -> list[Statement]:
    """A loop that takes the value to a limit in equal steps."""
    scope, kind = place.scope, v.type
    j, t = exact.variable(scope.draft.name("j"), kind), scope.draft.name("t")
    most, uniform = scope.number(1, 3), scope.chance(0.6)
    bound = place.uniform(INT, most)
    if not uniform:
        bound = arithmetic(LOADED_ITEM, "%", constant(INT, most + 1))
    goes_on = compare(replace(exact.variable("trip", INT), text=t), "<", bound)
    distance = _limit(scope, kind) - v.value(place.pivot)
    step = arithmetic(j, "+", place.uniform(kind, distance // scope.number(1, most)))
    trips = _trips(v, j, step, goes_on)
    head = f"for (int {t} = 0; {goes_on.text}; {t}++, {j.text} = {step.text}) {{"

    def write(outer: Place) -> list[Statement]:
        together = outer.together and uniform and scope.chance(0.5)
        body = [LOCAL_BARRIER] * together + _go_on(_inside(outer, trips, together), j, steps)
        return [f"{kind} {j.text} = {v.text};", Block(head, body), *_widen(outer, j, 0)]

    return place.under(place.guard(v, trips), write)


def _observe(place: Place, text: str, kind: Type) -> str:
    """A store ends the vectorizer's speculation, and a sum does not."""
    if place.scope.chance(0.3):
        return f"{{ {kind} seen = {text}; {checksum('seen', kind)} }}"
    draft = place.scope.draft
    if not place.in_loop:
        return f"{draft.output(kind, draft.items)}[item] = {text};"
    bits = f"as_{kind.unsigned}(({kind})({text}))"
    return f"{draft.output(kind.unsigned, draft.items)}[item] += {bits};"


def _widen(place: Place, v: Term, _: int) -> list[Statement]:
    kind = place.scope.pick(
        (LONG, LONG, LONG, ULONG, Type("double"), INT if v.type.bytes < 4 else LONG)
    )
    return [_observe(place, v.text, kind)]


def _comparison(place: Place, v: Term) -> Term:
    if place.scope.chance(0.2):
        v = cast(v, place.scope.pick_weighted(_TYPES))
    return compare(v, place.scope.pick(exact.COMPARISONS), _nearby(place, v))


def _branch(place: Place, test: Term) -> list[Statement]:
    if place.scope.chance(0.3):
        return [_observe(place, test.text, INT)]
    return [f"if {test.text} {_observe(place, 'item + 1', INT)}"]


def _test(place: Place, v: Term, _: int) -> list[Statement]:
    return _branch(place, _comparison(place, v))


def _test_beside_limit(place: Place, v: Term, _: int) -> list[Statement]:
    """The outcome changes just short of a limit, and would change back in the items past it."""
    scope, kind = place.scope, v.type
    limit, inwards = scope.pick(((kind.most, -1), (kind.most, -1), (kind.least, 1)))
    bound = place.uniform(kind, limit + inwards * scope.number(1, 4))
    test = compare(_moved(place, v, limit), scope.pick(("<", "<=", ">", ">=")), bound)
    # Mostly by data: a guard that the vectorizer can read would end its speculation first.
    guard = place.guard(v, test.value, LOADED_ITEM if scope.chance(0.7) else None)
    return _branch(place, exact.both(guard, test) if guard else test)


def _test_and_widen(place: Place, v: Term, steps: int) -> list[Statement]:
    return [*_test(place, v, steps), *_widen(place, v, steps)]


def _index(place: Place, v: Term, _: int) -> list[Statement]:
    scope, draft = place.scope, place.scope.draft
    array, length = scope.pick([*3 * [("ramp", INPUT_BYTES // 4)], ("own", 8), ("out", 256)])
    wide = cast(v, scope.pick((LONG, LONG, ULONG, v.type)))
    at = scope.pick((0, length - 1, length // 2))
    index = arithmetic(wide, "-", place.uniform(wide.type, wide.value(place.pivot) - at))
    index = exact.index_below(index, length)

    def write(inner: Place) -> list[Statement]:
        if array == "out":
            target = f"{draft.output(UINT, length)} + {index.text}"
            if len(set(map(index.value, inner.rows))) == len(inner.rows):
                return [f"*({target}) = item;"]
            return [f"atomic_add({target}, item + 1);"]
        load = _observe(inner, f"{array}[{index.text}]", INT)
        if array == "own":
            return [
                f"{{ int own[8]; for (int i = 0; i < 8; i++) own[i] = ints[i] + item;\n  {load} }}"
            ]
        return [load]

    return place.under(place.guard(v, index.value), write)
