"""What every job uses. A job drives one program, and ends with an error if a result is wrong."""

# mypy: disable-error-code="import"

import os
import sys
from typing import Any

import numpy

random = numpy.random.default_rng(1)


def step(name: str) -> None:
    """The builds and launches that follow belong to this step."""
    with open(os.environ["BENCH_CL_LOG"], "a", encoding="utf-8") as log:
        print("step", name, file=log)


def floats(*shape: int) -> Any:
    """Random single-precision numbers between -1 and 1."""
    return random.uniform(-1, 1, shape).astype(numpy.float32)


def check(what: str, holds: bool) -> None:
    if not holds:
        sys.exit(f"wrong result: {what}")


def check_equal(what: str, actual: Any, expected: Any) -> None:
    check(what, numpy.array_equal(actual, expected))


def check_close(what: str, actual: Any, expected: Any, tolerance: float) -> None:
    """No element may be further off than `tolerance` times the largest expected one."""
    check(f"the shape of {what}", numpy.shape(actual) == numpy.shape(expected))
    error = numpy.max(numpy.abs(actual - expected)) / numpy.max(numpy.abs(expected))
    check(f"{what} is off by {error:.2g}, and the limit is {tolerance:g}", error <= tolerance)
