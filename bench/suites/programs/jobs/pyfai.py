"""pyFAI integrates and filters a diffraction image. Its own Cython code checks the integrals."""

# mypy: disable-error-code="import"

from typing import Any

import numpy
from pyFAI.detectors import Detector
from pyFAI.integrator.azimuthal import AzimuthalIntegrator
from pyFAI.opencl.sort import Separator

from suites.programs.jobs.job import check, check_close, check_equal, floats, random, step

SIDE, PIXEL_METRES, BINS = 1024, 1e-4, 500

# The step, the integrator's function and its sizes, the pixel splitting, the algorithm, the
# number of frames, and the tolerance.
INTEGRATIONS = [
    ("csr", "integrate1d", [BINS], "bbox", "csr", 5, 1e-4),
    ("lut", "integrate1d", [BINS], "bbox", "lut", 3, 1e-4),
    ("histogram", "integrate1d", [BINS], "no", "histogram", 3, 1e-3),
    ("csr-2d", "integrate2d", [BINS, 36], "bbox", "csr", 3, 1e-4),
    ("sigma-clip", "sigma_clip", [BINS], "no", "csr", 3, 1e-3),
    ("median", "medfilt1d_ng", [BINS], "no", "csr", 1, 1e-2),
]


def rings(integrator: Any) -> Any:
    radii = integrator.center_array(unit="r_mm")
    return random.poisson(1000 + 500 * numpy.sin(radii)).astype(numpy.int32)


def integrate() -> None:
    detector = Detector(PIXEL_METRES, PIXEL_METRES, max_shape=(SIDE, SIDE))
    centre = SIDE * PIXEL_METRES / 2
    integrator = AzimuthalIntegrator(0.1, centre, centre, detector=detector, wavelength=1e-10)
    image = rings(integrator)
    for name, function, sizes, splitting, algorithm, frames, tolerance in INTEGRATIONS:
        step(name)
        run = getattr(integrator, function)
        options = {"unit": "2th_deg", "error_model": "poisson"}
        expected = run(image, *sizes, method=(splitting, algorithm, "cython"), **options)
        for _ in range(frames):
            actual = run(image, *sizes, method=(splitting, algorithm, "opencl"), **options)
            # pyFAI turns to Cython when OpenCL fails.
            check(f"{name} ran as {actual.method}", "opencl" in str(actual.method).lower())
            check_close(name, actual.intensity, expected.intensity, tolerance)


def sort() -> None:
    data = floats(512, 1024)
    step("sort")
    separator = Separator(*data.shape)
    for _ in range(3):
        check_equal("sorted columns", separator.sort_vertical(data).get(), numpy.sort(data, 0))
        check_equal("sorted rows", separator.sort_horizontal(data).get(), numpy.sort(data, 1))


if __name__ == "__main__":
    integrate()
    sort()
