"""execute.py SOURCE OPTIONS FIRST SECONDS

Builds a generated source on the only OpenCL platform, and launches its kernels from the one with
the index FIRST. Prints a line of JSON with the build log, and then one for each kernel. A launch
that takes over SECONDS of processor time ends the process with SIGPROF.
"""

import ctypes
import json
import mmap
import resource
import signal
import sys
import time
from array import array
from ctypes import byref, c_char_p, c_int, c_size_t, c_uint32, c_uint64, c_void_p
from math import prod
from pathlib import Path
from random import Random

from launch import ALARM, COUNTS, INPUT_BYTES, REPORTS, Launch, launches_in

CL_DEVICE_TYPE_CPU = c_uint64(2)
CL_MEM_USE_HOST_PTR = c_uint64(8)
CL_MEM_SVM_FINE_GRAIN_BUFFER_WITH_ATOMICS = c_uint64(1 << 10 | 1 << 11)
CL_PROGRAM_BUILD_LOG = 0x1183
CL_EVENT_COMMAND_EXECUTION_STATUS = 0x11D3
MEMORY_ORDER_ACQUIRE = 2

# Ends a compiler that spins, which inherits the limit.
MOST_PROCESSOR_SECONDS = 300
# A watched kernel is launched until the host has looked in so often, or for so many times.
ENOUGH_LOOKS = 4
MOST_WATCHED_LAUNCHES = 12

opencl = ctypes.CDLL("libOpenCL.so.1")
libc = ctypes.CDLL(None)
atomic_load = ctypes.CDLL("libatomic.so.1")["__atomic_load_4"]


class Forbidden(Exception):
    """An outcome that is wrong whatever another build gives."""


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


def acquire_sum(state: int, words: range) -> int:
    return sum(atomic_load(c_void_p(state + 4 * word), MEMORY_ORDER_ACQUIRE) for word in words)


def is_running(event: c_void_p) -> bool:
    status = c_int()
    call(
        "clGetEventInfo", event, CL_EVENT_COMMAND_EXECUTION_STATUS, c_size_t(4), byref(status), None
    )
    return status.value > 0


def watch(state: int, event: c_void_p) -> int:
    """Gives the number of looks that found the kernel part of the way through."""
    seen = {0}
    while is_running(event):
        # Waking takes the core from the kernel, so this works with no core to spare.
        time.sleep(1e-5)
        reported = acquire_sum(state, REPORTS)
        if (counted := acquire_sum(state, COUNTS)) < reported:
            raise Forbidden(f"the host acquired reports of {reported} counts, and saw {counted}")
        seen.add(reported)
    return len(seen - {0, acquire_sum(state, REPORTS)})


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
        self._inputs.append(self._buffer(array("i", range(INPUT_BYTES // 4)).tobytes()))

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
        result = ctypes.create_string_buffer(max(launch.output_bytes, 1))
        output = self._buffer(Random(1).randbytes(len(result)))
        opencl.clSVMAlloc.restype = c_void_p
        size = c_size_t(4 * launch.state_words)
        state = opencl.clSVMAlloc(self._context, CL_MEM_SVM_FINE_GRAIN_BUFFER_WITH_ATOMICS, size, 0)
        if not state:
            sys.exit("clSVMAlloc failed")
        self._set_arguments(kernel, launch, output, state)
        try:
            looks = 0
            for _ in range(MOST_WATCHED_LAUNCHES):
                looks += self._launch(kernel, launch, state)
                if not launch.watched or looks >= ENOUGH_LOOKS:
                    break
        finally:
            call("clFinish", self._queue)
        if c_uint32.from_address(state + 4 * ALARM).value:
            raise Forbidden("the kernel saw what the memory model forbids")
        whole = (c_size_t(0), c_size_t(len(result)))
        call("clEnqueueReadBuffer", self._queue, output, 1, *whole, result, 0, None, None)
        return result.raw + ctypes.string_at(state, 4 * REPORTS.stop)

    def _set_arguments(
        self, kernel: c_void_p, launch: Launch, output: c_void_p, state: int
    ) -> None:
        buffers = (output, *self._inputs)
        for index, buffer in enumerate(buffers):
            call("clSetKernelArg", kernel, index, c_size_t(ctypes.sizeof(buffer)), byref(buffer))
        call("clSetKernelArgSVMPointer", kernel, len(buffers), c_void_p(state))
        call(
            "clSetKernelArg", kernel, len(buffers) + 1, c_size_t(4 * prod(launch.local_size)), None
        )
        scalars = [(4, launch.n), (4, launch.m), *launch.scalars]
        for index, (size, value) in enumerate(scalars, len(buffers) + 2):
            encoded = value.to_bytes(size, sys.byteorder, signed=value < 0)
            call("clSetKernelArg", kernel, index, c_size_t(size), encoded)

    def _launch(self, kernel: c_void_p, launch: Launch, state: int) -> int:
        """Gives the number of times that the host looked in."""
        ctypes.memset(state, 0, 4 * launch.state_words)
        rank, event = len(launch.offset), c_void_p()
        sizes = [
            (c_size_t * rank)(*s) for s in (launch.offset, launch.global_size, launch.local_size)
        ]
        call("clEnqueueNDRangeKernel", self._queue, kernel, rank, *sizes, 0, None, byref(event))
        call("clFlush", self._queue)
        looks = watch(state, event) if launch.watched else 0
        call("clWaitForEvents", 1, byref(event))
        return looks


def main(path: str, options: str, first: str, seconds: str) -> None:
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    resource.setrlimit(resource.RLIMIT_CPU, (MOST_PROCESSOR_SECONDS, MOST_PROCESSOR_SECONDS))
    source, device = Path(path).read_text(encoding="utf-8"), Device()
    program, log = device.build(source, options)
    print(json.dumps({"log": log}), flush=True)
    for launch in launches_in(source)[int(first) :]:
        signal.setitimer(signal.ITIMER_PROF, float(seconds))
        try:
            report = {"output": device.run(program, launch).hex()}
        except Forbidden as problem:
            report = {"error": str(problem)}
        print(json.dumps(report), flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
