"""PyOpenCL's parallel algorithms, array operations and random numbers."""

# mypy: disable-error-code="import"

import numpy
import pyopencl
from pyopencl import algorithm, array, clmath, clrandom, scan, tools
from pyopencl.bitonic_sort import BitonicSort

from suites.programs.jobs.job import check, check_close, check_equal, floats, random, step

COUNT, REPEATS = 1 << 22, 5

context = pyopencl.create_some_context(interactive=False)
queue = pyopencl.CommandQueue(context)
# Without a pool, the page faults of each new result would take longer than the kernel's work.
pool = tools.MemoryPool(tools.ImmediateAllocator(queue))


def scans() -> None:
    values = random.integers(0, 100, COUNT, numpy.int32)
    on_device = array.to_device(queue, values, pool)
    step("scan")
    prefix_sums = scan.InclusiveScanKernel(context, numpy.int32, "a+b", "0")
    for _ in range(REPEATS):
        sums = prefix_sums(on_device, array.empty_like(on_device))
    check_equal("the prefix sums", sums.get(), values.cumsum())
    step("copy-if")
    for _ in range(REPEATS):
        kept, count, _ = algorithm.copy_if(on_device, "ary[i] > 70")
    check_equal("the kept values", kept.get()[: count.get()], values[values > 70])


def arithmetic() -> None:
    x, y = floats(COUNT) + 1, floats(COUNT) + 1
    on_x, on_y = array.to_device(queue, x, pool), array.to_device(queue, y, pool)
    step("reduction")
    for _ in range(REPEATS):
        product, largest = array.dot(on_x, on_y), array.max(on_x)
    check_close("the dot product", product.get(), x.astype(float) @ y, 1e-4)
    check_equal("the maximum", largest.get(), x.max())
    step("elementwise")
    for _ in range(REPEATS):
        result = clmath.exp(on_x) * clmath.sin(on_y) + on_x
    check_close("the expression", result.get(), numpy.exp(x) * numpy.sin(y) + x, 1e-5)


def sorts() -> None:
    keys = random.integers(0, 1 << 16, 1 << 19, numpy.int32)
    step("radix-sort")
    radix_sort = algorithm.RadixSort(context, "int *keys", "keys[i]", ["keys"])
    (ordered,), _ = radix_sort(array.to_device(queue, keys), key_bits=16)
    check_equal("the radix sort", ordered.get(), numpy.sort(keys))
    step("bitonic-sort")
    rows = floats(256, 1024)
    ordered, _ = BitonicSort(context)(array.to_device(queue, rows), axis=1)
    check_equal("the bitonic sort", ordered.get(), numpy.sort(rows))


def random_numbers() -> None:
    """A sample of this size has its quantiles within a hundredth of the distribution's."""
    levels = [0.1, 0.25, 0.5, 0.75, 0.9]
    for name, draw, expected in (
        ("philox", clrandom.PhiloxGenerator(context, seed=1).uniform, levels),
        (
            "threefry",
            clrandom.ThreefryGenerator(context, seed=1).normal,
            numpy.quantile(random.normal(size=COUNT), levels),
        ),
    ):
        step(name)
        for _ in range(REPEATS):
            sample = draw(queue, COUNT, numpy.float32, allocator=pool).get()
        check_close(f"{name}'s quantiles", numpy.quantile(sample, levels), expected, 1e-2)
        correlation = numpy.corrcoef(sample[1:], sample[:-1])[0, 1]
        check(f"{name}'s neighbours are correlated", abs(correlation) < 1e-2)


if __name__ == "__main__":
    scans()
    arithmetic()
    sorts()
    random_numbers()
