"""Indices in the shapes that a vectorizer tells apart. Each stays in bounds and never overflows."""

from dataclasses import replace

from generator.scope import Bounded, Scope

_TYPES = ("int", "int", "int", "uint", "uint", "size_t", "long")


def counter(scope: Scope, uniform: bool) -> Bounded:
    """An id, a size or a loop's counter."""
    options = [c for c in scope.counters if c.uniform or not uniform]
    varying = [c for c in options if not c.uniform]
    return scope.pick(varying if varying and scope.chance(0.6) else options)


def _step(scope: Scope, kind: str, index: Bounded, uniform: bool) -> Bounded:
    x, most = index.text, index.most
    other, c = counter(scope, uniform or scope.chance(0.6)), scope.number(1, 40)
    y, stride, mask = f"({kind}){other.text}", scope.pick((2, 3, 4, 5, 8)), 2 ** (c % 7 + 1) - 1
    near_wrap = scope.number(150, 255)
    text, most = scope.pick(
        [
            (f"({x} + {c})", most + c),
            (f"({x} + {y})", most + other.most),
            (f"({x} + {y})", most + other.most),
            (f"({x} * {stride} + {c % stride})", most * stride + stride),
            (f"({y} * n + {x})", other.most * scope.draft.launch.n + most),
            (f"({most} - {x})", most),
            (f"({kind})max((int){x} - {c % 4 + 1}, 0)", most),
            (f"({kind})clamp((int){x} + {c % 7 - 3}, 0, n - 1)", scope.draft.launch.n - 1),
            (f"min({x}, {y})", min(most, other.most)),
            (f"({x} % {c})", c - 1),
            (f"({x} % ({y} + 1))", other.most),
            (f"({x} & {mask})", mask),
            (f"({x} ^ {y})", 2 ** max(most, other.most).bit_length() - 1),
            (f"({x} ^ {c})", 2 ** max(most, c).bit_length() - 1),
            (f"({x} / {stride})", most // stride),
            (f"({x} >> {c % 3 + 1})", most >> (c % 3 + 1)),
            # These look consecutive, but wrap from one item to the next.
            (f"({kind})(uchar)({x} + {near_wrap})", 255),
            (f"({kind})((char)({x} + {near_wrap - 128}) + 128)", 255),
            (f"({kind})((ushort)({x} - {c}) % 1024)", 1023),
            (f"({kind})((ulong)((uint){x} - {c}u) % 1021)", 1020),
            (f"({kind})ints[{x} % 4096]", 255),
        ]
    )
    return Bounded(text, most, uniform) if most < 2**20 else index


def index_below(scope: Scope, limit: int, uniform: bool) -> str:
    kind = scope.pick(_TYPES)
    index = counter(scope, uniform)
    index = replace(index, text=f"({kind}){index.text}")
    for _ in range(scope.pick((0, 1, 1, 1, 2, 2, 3))):
        index = _step(scope, kind, index, uniform)
    if index.most < limit:
        return index.text
    mask = 2 ** (limit.bit_length() - 1) - 1
    x = index.text
    return scope.pick((f"({x} % {limit})", f"({x} & {mask})", f"min({x}, ({kind}){limit - 1})"))


def permutation(scope: Scope, own: str, count: int) -> str:
    """Maps `own`, which is below `count` and differs between items, to another such index."""
    shift = scope.number(1, count)
    return scope.pick(
        [
            own,
            own,
            f"({count - 1} - {own})",
            f"(({own} + {shift}) % {count})",
            f"({own} ^ {shift % (count & -count)})",
            # A prime that no size is a multiple of.
            f"({own} * 263 % {count})",
        ]
    )


def own_element(scope: Scope) -> Bounded:
    """An index that no other item of the launch has."""
    items = scope.draft.items
    stride, shift = scope.pick((1, 1, 1, 1, 2, 3, 4)), scope.pick((0, 0, 1, 5))
    text = f"{permutation(scope, 'item', items)} * {stride} + {shift}"
    return Bounded(text.replace(" * 1 +", " +").removesuffix(" + 0"), items * stride + shift)
