"""VkFFT, through pyvkfft, transforms arrays of several ranks, lengths and types."""

# mypy: disable-error-code="import"

from typing import Any

import numpy
import pyopencl
from pyopencl.array import to_device
from pyvkfft import fft

from suites.programs.jobs.job import check_close, floats, step

REPEATS = 3

context = pyopencl.create_some_context(interactive=False)
queue = pyopencl.CommandQueue(context)


def transform(name: str, shape: tuple[int, ...], rank: int, dtype: Any = numpy.complex64) -> None:
    step(name)
    axes = tuple(range(-rank, 0))
    if numpy.issubdtype(dtype, numpy.complexfloating):
        data = (floats(*shape) + 1j * floats(*shape)).astype(dtype)
        forward, inverse, expected = fft.fftn, fft.ifftn, numpy.fft.fftn(data, axes=axes)
    else:
        data = floats(*shape)
        forward, inverse, expected = fft.rfftn, fft.irfftn, numpy.fft.rfftn(data, axes=axes)
    tolerance = 200 * float(numpy.finfo(dtype).eps)
    spectrum = to_device(queue, numpy.zeros_like(expected, order="C"))
    restored = to_device(queue, numpy.zeros_like(data))
    for _ in range(REPEATS):
        forward(to_device(queue, data), spectrum, ndim=rank)
        check_close(f"{name}: the spectrum", spectrum.get(), expected, tolerance)
        inverse(spectrum, restored, ndim=rank)
        check_close(f"{name}: its inverse", restored.get(), data, tolerance)


if __name__ == "__main__":
    transform("1d-1024", (1024, 1024), 1)
    transform("1d-1000", (1024, 1000), 1)
    transform("1d-prime", (512, 509), 1)
    transform("1d-double", (1024, 512), 1, numpy.complex128)
    transform("2d-real", (4, 512, 512), 2, numpy.float32)
    transform("3d", (64, 128, 128), 3)
