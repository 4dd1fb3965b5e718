"""The range that a kernel is launched over."""

from dataclasses import dataclass
from math import prod
from random import Random

from launch import Launch

# For each rank.
_GROUP_SIZES = (
    "1 3 7 8 16 17 31 32 33 48 64 64 65 100 128 129 255 256",
    "1x9 2x32 4x4 5x3 8x8 16x4 16x16 17x3 32x8 64x2 70x3",
    "1x1x5 2x3x4 4x4x4 8x4x2 9x2x3 16x2x2 16x4x4 33x1x2",
)
_SMALL_GROUP_SIZES = (
    "7 16 17 32 33 64 64 64 64 64 65 100 128 128",
    "2x16 8x4 16x2 17x3 64x1",
    "4x2x4 16x2x1",
)
_NARROW_GROUP_SIZES = (
    "1 1 1 2 2 3 4 5 7 12 24",
    "1x1 1x2 1x7 1x16 1x33 2x2 2x5 3x3 4x4 7x1 7x2",
    "1x1x1 1x1x9 1x3x1 1x2x8 2x1x3 2x2x2 3x2x1 3x3x3 4x4x4",
)
# On the layout's axis. A shape tells apart the counts below 32.
_MANY_GROUPS = (2, 3, 4, 7, 8, 9, 16, 17, 21, 32, 33, 45, 70)
_MOST_NARROW_ITEMS = 1200

_POWERS_AT_LIMITS = (7, 8, 15, 16, 31, 31, 31, 32, 32, 32, 33, 63, 63, 64, 64)


@dataclass(frozen=True)
class Plan:
    """What a seed's place in its batch decides."""

    name: str
    family: str
    # The launch has many small groups, and a shape.
    is_narrow: bool = False
    layout: str = ""


def _offset_at_limit(random: Random, size: int) -> int:
    """The ids pass a power of two, or lie just to one side of it."""
    below = random.choice((0, size, *3 * [random.randint(0, size)]))
    offset: int = 2 ** random.choice(_POWERS_AT_LIMITS) - below
    return max(0, min(offset, 2**64 - 1 - size))


def _with_arguments(
    random: Random, plan: Plan, sizes: list[int], local: list[int], offset: list[int]
) -> Launch:
    n, m = random.randint(max(1, sizes[0] // 2), sizes[0]), random.randint(0, 6)
    return Launch(plan.name, plan.family, sizes, local, offset, n, m, layout=plan.layout)


def _narrow_launch(random: Random, plan: Plan) -> Launch:
    kind, _, digit = plan.layout.partition(":")
    axis = int(digit or 0)
    texts = random.choice(_NARROW_GROUP_SIZES[axis:]).split()
    shapes = [[int(size) for size in text.split("x")] for text in texts]
    # A row of one work-item would stay scalar.
    local = random.choice([shape for shape in shapes if kind != "rows" or shape[axis] > 1])
    if not plan.layout:
        axis = random.randrange(len(local))
    sizes = list(local)
    for each in sorted(range(len(local)), key=lambda each: each != axis):
        counts = _MANY_GROUPS if each == axis else (1, 1, 2, 3)
        sizes[each] *= random.choice([c for c in counts if c * prod(sizes) <= _MOST_NARROW_ITEMS])
    offset = random.choice(
        [
            *2 * [[0 for _ in sizes]],
            [random.randint(0, 40) for _ in sizes],
            [min(_offset_at_limit(random, size), 2**31 - 1 - size) for size in sizes],
        ]
    )
    return _with_arguments(random, plan, sizes, local, offset)


def draw_launch(random: Random, plan: Plan, small: bool, partial: bool) -> Launch:
    if plan.is_narrow:
        return _narrow_launch(random, plan)
    shapes = _SMALL_GROUP_SIZES if small else _GROUP_SIZES
    shape = random.choice(random.choices(shapes, (12 if small else 5, 3, 2))[0].split())
    local = [int(size) for size in shape.split("x")]
    sizes = [size * random.randint(1, 4 if len(local) == 1 and not small else 2) for size in local]
    if partial:
        sizes = [size + random.randrange(group) for size, group in zip(sizes, local)]
    offset = random.choice(
        [
            *3 * [[0 for _ in sizes]],
            [random.randint(0, 40) for _ in sizes],
            *2 * [[_offset_at_limit(random, size) for size in sizes]],
        ]
    )
    return _with_arguments(random, plan, sizes, local, offset)
