"""The range that a kernel is launched over."""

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

_POWERS_AT_LIMITS = (7, 8, 15, 16, 31, 31, 31, 32, 32, 32, 33, 63, 63, 64, 64)


def _offset_at_limit(random: Random, size: int) -> int:
    """The ids pass a power of two, or lie just to one side of it."""
    below = random.choice((0, size, *3 * [random.randint(0, size)]))
    offset: int = 2 ** random.choice(_POWERS_AT_LIMITS) - below
    return max(0, min(offset, 2**64 - 1 - size))


def draw_launch(random: Random, name: str, family: str, small: bool, partial: bool) -> Launch:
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
    n = random.randint(max(1, sizes[0] // 2), sizes[0])
    return Launch(name, family, sizes, local, offset, n, random.randint(0, 6))
