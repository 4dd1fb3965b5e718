"""CLBlast's routines of all three levels, called through its C interface."""

# mypy: disable-error-code="import"

import ctypes
from collections.abc import Sequence
from ctypes import c_double, c_float, c_int, c_size_t, c_void_p
from typing import Any

import numpy
import pyopencl
from pyopencl.array import Array, to_device

from suites.programs.jobs.job import check, check_close, floats, step

ROW_MAJOR, AS_IS, TRANSPOSED = c_int(101), c_int(111), c_int(112)

library = ctypes.CDLL("libclblast.so.1")
context = pyopencl.create_some_context(interactive=False)
queue = pyopencl.CommandQueue(context)


def to_c(argument: Any) -> Sequence[Any]:
    """An array is passed as its buffer and an offset of zero."""
    if isinstance(argument, Array):
        return [c_void_p(argument.data.int_ptr), c_size_t(0)]
    return [c_size_t(argument) if isinstance(argument, int) else argument]


def run(routine: str, arguments: Sequence[Any], result: Any, expected: Any, repeats: int) -> None:
    function = getattr(library, f"CLBlast{routine}")
    values = [value for argument in arguments for value in to_c(argument)]
    for _ in range(repeats):
        status = function(*values, ctypes.byref(c_void_p(queue.int_ptr)), None)
        check(f"{routine} ended with status {status}", status == 0)
    check_close(routine, result.get(), expected, 1e-4)


def gemm(name: str, routine: str, real: Any, n: int, repeats: int) -> None:
    step(name)
    a, b = floats(n, n).astype(real), floats(n, n).astype(real)
    c = to_device(queue, numpy.zeros_like(a))
    inputs = [real(1), to_device(queue, a), n, to_device(queue, b), n]
    run(routine, [ROW_MAJOR, AS_IS, AS_IS, n, n, n, *inputs, real(0), c, n], c, a @ b, repeats)


def gemv(name: str, transposed: bool, n: int = 2048) -> None:
    step(name)
    a, x = floats(n, n), floats(n)
    y = to_device(queue, numpy.zeros_like(x))
    inputs = [c_float(1), to_device(queue, a), n, to_device(queue, x), 1]
    arguments = [ROW_MAJOR, TRANSPOSED if transposed else AS_IS, n, n, *inputs, c_float(0), y, 1]
    run("Sgemv", arguments, y, x @ a if transposed else a @ x, 20)


def transpose(n: int = 2048) -> None:
    step("transpose")
    a = floats(n, n)
    b = to_device(queue, numpy.zeros_like(a))
    arguments = [ROW_MAJOR, TRANSPOSED, n, n, c_float(1), to_device(queue, a), n, b, n]
    run("Somatcopy", arguments, b, a.T, 10)


def vectors(n: int = 1 << 21, repeats: int = 20) -> None:
    x, y = floats(n) + 1, floats(n) + 1
    on_x, on_y, total = (to_device(queue, array) for array in (x, y, floats(1)))
    step("dot")
    run("Sdot", [n, total, on_x, 1, on_y, 1], total, [x.astype(float) @ y], repeats)
    step("axpy")
    run("Saxpy", [n, c_float(2), on_x, 1, on_y, 1], on_y, y + 2 * repeats * x, repeats)


if __name__ == "__main__":
    gemm("sgemm", "Sgemm", c_float, 1024, 2)
    gemm("small-sgemm", "Sgemm", c_float, 200, 20)
    gemm("dgemm", "Dgemm", c_double, 512, 2)
    gemv("gemv", transposed=False)
    gemv("gemv-transposed", transposed=True)
    transpose()
    vectors()
