"""silx filters, measures and decompresses images."""

# mypy: disable-error-code="import"

import numpy
from fabio.compression import compByteOffset
from scipy import ndimage
from silx.opencl.codec.byte_offset import ByteOffset
from silx.opencl.convolution import Convolution
from silx.opencl.image import ImageProcessing
from silx.opencl.medfilt import MedianFilter2D
from silx.opencl.statistics import Statistics

from suites.programs.jobs.job import check, check_close, check_equal, floats, random, step

REPEATS = 3


def median_filter() -> None:
    step("medfilt2d")
    image = floats(256, 256)
    median = MedianFilter2D(image.shape, (7, 7))
    expected = ndimage.median_filter(image, 7, mode="nearest")
    for _ in range(REPEATS):
        check_equal("the medians", median.medfilt2d(image), expected)


def convolve(name: str, shape: tuple[int, ...], taps: tuple[int, ...]) -> None:
    step(name)
    data, weights = floats(*shape), floats(*taps)
    if weights.ndim == 1:
        expected = data
        for axis in range(data.ndim):
            expected = ndimage.convolve1d(expected, weights, axis)
    else:
        expected = ndimage.convolve(data, weights)
    # Without textures, runtimes that have images and those that do not run the same kernels.
    convolution = Convolution(shape, weights, extra_options={"dont_use_textures": True})
    for _ in range(REPEATS):
        check_close(name, convolution(data), expected, 1e-5)


def measure() -> None:
    step("statistics")
    data = random.integers(0, 65000, (2048, 2048), numpy.uint16)
    statistics = Statistics(template=data)
    expected = numpy.array([data.min(), data.max(), data.mean(), data.std()])
    for _ in range(REPEATS):
        found = statistics(data)
        actual = numpy.array([found.min, found.max, found.mean, found.std])
        check_close("the statistics", actual, expected, 1e-4)


def histogram() -> None:
    step("histogram")
    image = random.integers(0, 256, (2048, 2048)).astype(numpy.float32) + 0.5
    processing = ImageProcessing(template=image)
    expected, _ = numpy.histogram(image, 256, (0, 256))
    for _ in range(REPEATS):
        check_equal("the histogram", processing.histogram(image, 256, (0, 256))[0], expected)


def decompress() -> None:
    step("byte-offset")
    counts = random.poisson(2000, 1 << 21).astype(numpy.int32)
    packed = compByteOffset(counts)
    check("the data has no wide values", len(packed) > counts.size)
    codec = ByteOffset(len(packed), counts.size)
    for _ in range(REPEATS):
        check_equal("the decoded image", codec.decode(packed).get(), counts)


if __name__ == "__main__":
    median_filter()
    convolve("separable", (1024, 1024), (15,))
    convolve("convolution", (1024, 1024), (7, 7))
    measure()
    histogram()
    decompress()
