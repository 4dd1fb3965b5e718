"""pyclesperanto filters, transforms, segments and measures pictures and stacks of them."""

# mypy: disable-error-code="import"

import ctypes
import importlib
import os
from collections.abc import Callable
from typing import Any

import numpy
from scipy import ndimage

from suites.programs.jobs.job import check, check_close, floats, step

REPEATS = 3

# The package's own copy of the loader cannot be pointed at one runtime. This one comes first.
ctypes.CDLL(os.environ["OPENCL_PATH"], ctypes.RTLD_GLOBAL)
cle = importlib.import_module("pyclesperanto")


def compare(name: str, operation: Callable[[], Any], expected: Any, tolerance: float = 0) -> None:
    step(name)
    for _ in range(REPEATS):
        actual = numpy.squeeze(numpy.asarray(operation()))
        check_close(name, actual.astype(float), expected.astype(float), tolerance)


def filters() -> None:
    host, weights = floats(1024, 1024), floats(5, 5)
    image = cle.push(host)
    edge: dict[str, Any] = {"mode": "nearest"}
    compare(
        "gaussian",
        lambda: cle.gaussian_blur(image, sigma_x=2, sigma_y=2),
        ndimage.gaussian_filter(host, 2, **edge),
        1e-3,
    )
    box = {"radius_x": 2, "radius_y": 2, "radius_z": 0}
    compare(
        "mean", lambda: cle.mean_filter(image, **box), ndimage.uniform_filter(host, 5, **edge), 1e-5
    )
    compare("maximum", lambda: cle.maximum_filter(image, **box), ndimage.maximum_filter(host, 5))
    compare("top-hat", lambda: cle.top_hat(image, **box), ndimage.white_tophat(host, 5), 1e-6)
    compare(
        "median", lambda: cle.median(image, radius_z=0), ndimage.median_filter(host, 3, **edge)
    )
    compare(
        "sobel",
        lambda: cle.sobel(image),
        numpy.hypot(ndimage.sobel(host, 0, **edge), ndimage.sobel(host, 1, **edge)),
        1e-5,
    )
    compare(
        "convolve",
        lambda: cle.convolve(image, weights),
        ndimage.correlate(host, weights, **edge),
        1e-5,
    )


def stacks() -> None:
    host, other = floats(32, 256, 256), floats(32, 256, 256)
    stack, second = cle.push(host), cle.push(other)
    compare(
        "add",
        lambda: cle.add_images_weighted(stack, second, factor1=2, factor2=3),
        2 * host + 3 * other,
        1e-6,
    )
    compare("projection", lambda: cle.maximum_z_projection(stack), host.max(axis=0))
    compare("transpose", lambda: cle.transpose_xy(stack), host.transpose(0, 2, 1))
    compare("sum", lambda: cle.sum_of_all_pixels(cle.absolute(stack)), abs(host).sum(), 1e-4)
    # Interpolation reads an image through a linear sampler. Its edges are left out.
    inside = numpy.s_[2:-2, 2:-2, 2:-2]
    shift = {"translate_x": 0.25, "translate_y": 0.5, "translate_z": 0.75}
    compare(
        "interpolate",
        lambda: cle.pull(cle.translate(stack, interpolate=True, **shift))[inside],
        ndimage.shift(host, (0.75, 0.5, 0.25), order=1)[inside],
        1e-2,
    )


def segmentation() -> None:
    smooth = ndimage.gaussian_filter(floats(512, 512), 3)
    image = cle.push(smooth)
    mask = smooth > 0.0625
    compare("threshold", lambda: cle.greater_constant(image, scalar=0.0625), mask)
    binary = cle.push(mask.astype(numpy.uint8))
    square = numpy.ones((3, 3))
    compare("dilate", lambda: cle.binary_dilate(binary), ndimage.binary_dilation(mask, square))

    step("labels")
    expected, count = ndimage.label(mask, square)
    labels = cle.pull(cle.connected_component_labeling(binary))
    pairs = numpy.unique(labels.astype(int) * (count + 1) + expected)
    check("the labels", len(pairs) == len(numpy.unique(labels)) == count + 1)


if __name__ == "__main__":
    filters()
    stacks()
    segmentation()
