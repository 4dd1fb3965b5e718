"""The everyday kernels at every local size, and long work-items against short, beside Intel.

suites/kernels/shape.hpp says how a kernel is fitted to a shape. Both runtimes get the same source.
"""

from collections.abc import Iterator
from itertools import product
from pathlib import Path

from driver.model import Case, Context, Goal, format_count
from driver.opencl import on

GOALS = [Goal("worst", "intel", 0.9)]

SHAPES = ("1", "2", "3", "7", "64", "1x32", "32x1", "4x4x4", "NULL")
QUICK_SHAPES = ("1", "1x32")

# The pairs that have no correct meaning. Under NULL the host cannot size a group's local memory
# or read its result. A tree of halves needs a power of two, and a tile needs a square.
NOT_POWERS_OF_TWO = {"3", "7", "NULL"}
NOT_SQUARES = {"2", "3", "7", "1x32", "32x1", "NULL"}
MEANINGLESS = {
    "scan": {"NULL"},
    "reduce": NOT_POWERS_OF_TWO,
    "dot_product": NOT_POWERS_OF_TWO,
    "matmul_tiled": NOT_SQUARES,
    "transpose": NOT_SQUARES,
}

ITEM_COUNTS = (4, 64, 2**12, 2**20)


def beside_intel(name: str, command: list[str]) -> Case:
    return Case(name, on("cpudev", command), [on("intel", command)], max_rounds=1)


def cases(context: Context) -> Iterator[Case]:
    kernels = sorted(path.stem for path in Path(__file__).parents[1].glob("kernels/cl/*.cl"))
    for kernel, shape in product(kernels, QUICK_SHAPES if context.quick else SHAPES):
        if shape not in MEANINGLESS.get(kernel, ()):
            yield beside_intel(f"{kernel} at {shape}", context.command("kernels", kernel, shape))
    for kernel, items, shape in product(("chain", "slice"), ITEM_COUNTS, ("1", "NULL")):
        command = context.command("item_length", kernel, items, shape)
        yield beside_intel(f"{kernel} of {format_count(items)} items at {shape}", command)
