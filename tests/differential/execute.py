"""execute.py SOURCE OPTIONS

Builds a generated source on the only OpenCL platform, and launches each of its kernels. Prints the
build log and their outputs as JSON.
"""

import ctypes
import json
import mmap
import sys
from array import array
from ctypes import byref, c_char_p, c_int, c_size_t, c_uint64, c_void_p
from math import prod
from pathlib import Path
from random import Random

from launch import INPUT_BYTES, Launch, launches_in

CL_DEVICE_TYPE_CPU = c_uint64(2)
CL_MEM_USE_HOST_PTR = c_uint64(8)
CL_PROGRAM_BUILD_LOG = 0x1183

opencl = ctypes.CDLL("libOpenCL.so.1")
libc = ctypes.CDLL(None)


def call(function: str, *arguments: object) -> None:
    if status := getattr(opencl, function)(*arguments):
        sys.exit(f"{function} gave error {status}")


def create(function: str, *arguments: object) -> c_void_p:
    entry, status = getattr(opencl, function), c_int()
    entry.restype = c_void_p
    handle = c_void_p(entry(*arguments, byref(status)))
    if status.value:
        sys.exit(f"{function} gave error {status.value}")
    return handle


def between_closed_pages(contents: bytes) -> c_void_p:
    """A copy that ends at a page which faults. If it is of whole pages, it starts at one too."""
    page = mmap.PAGESIZE
    size = -(-len(contents) // page) * page
    libc.mmap.restype = c_void_p
    flags = mmap.MAP_PRIVATE | mmap.MAP_ANONYMOUS
    start = libc.mmap(None, c_size_t(size + 2 * page), 0, flags, -1, c_size_t(0)) + page
    if libc.mprotect(c_void_p(start), c_size_t(size), mmap.PROT_READ | mmap.PROT_WRITE):
        sys.exit("cannot map a buffer")
    copy = c_void_p(start + size - len(contents))
    ctypes.memmove(copy, contents, len(contents))
    return copy


class Device:
    def __init__(self) -> None:
        platform, self._device = c_void_p(), c_void_p()
        call("clGetPlatformIDs", 1, byref(platform), None)
        call("clGetDeviceIDs", platform, CL_DEVICE_TYPE_CPU, 1, byref(self._device), None)
        self._context = create("clCreateContext", None, 1, byref(self._device), None, None)
        self._queue = create("clCreateCommandQueue", self._context, self._device, c_uint64(0))
        random = Random(0)
        self._inputs = [self._buffer(random.randbytes(INPUT_BYTES))]
        for code, size in (("f", 4), ("d", 8)):
            values = array(code, (random.uniform(-99, 99) for _ in range(INPUT_BYTES // size)))
            self._inputs.append(self._buffer(values.tobytes()))

    def _buffer(self, contents: bytes) -> c_void_p:
        size, memory = c_size_t(len(contents)), between_closed_pages(contents)
        return create("clCreateBuffer", self._context, CL_MEM_USE_HOST_PTR, size, memory)

    def build(self, source: str, options: str) -> tuple[c_void_p, str]:
        text = c_char_p(source.encode())
        program = create("clCreateProgramWithSource", self._context, 1, byref(text), None)
        status = opencl.clBuildProgram(program, 0, None, options.encode(), None, None)
        log = ctypes.create_string_buffer(1 << 20)
        query = (CL_PROGRAM_BUILD_LOG, c_size_t(len(log)), log, None)
        call("clGetProgramBuildInfo", program, self._device, *query)
        if status:
            sys.exit(f"clBuildProgram gave error {status}\n{log.value.decode()}")
        return program, log.value.decode()

    def run(self, program: c_void_p, launch: Launch) -> bytes:
        kernel = create("clCreateKernel", program, launch.name.encode())
        output = self._buffer(Random(1).randbytes(launch.output_bytes))
        arguments = [(ctypes.sizeof(b), byref(b)) for b in (output, *self._inputs)]
        scratch = (4 * prod(launch.local_size), None)
        numbers = [(4, byref(c_int(value))) for value in (launch.n, launch.m)]
        for index, (size, value) in enumerate([*arguments, scratch, *numbers]):
            call("clSetKernelArg", kernel, index, c_size_t(size), value)

        rank, no_events = len(launch.offset), (0, None, None)
        sizes = [
            (c_size_t * rank)(*s) for s in (launch.offset, launch.global_size, launch.local_size)
        ]
        call("clEnqueueNDRangeKernel", self._queue, kernel, rank, *sizes, *no_events)
        result = ctypes.create_string_buffer(launch.output_bytes)
        whole = (c_size_t(0), c_size_t(len(result)))
        call("clEnqueueReadBuffer", self._queue, output, 1, *whole, result, *no_events)
        return result.raw


def main(path: str, options: str) -> None:
    source, device = Path(path).read_text(encoding="utf-8"), Device()
    program, log = device.build(source, options)
    outputs = {launch.name: device.run(program, launch).hex() for launch in launches_in(source)}
    print(json.dumps({"log": log, "outputs": outputs}))


if __name__ == "__main__":
    main(*sys.argv[1:])
