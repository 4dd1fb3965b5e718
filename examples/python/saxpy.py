"""Runs a kernel on numpy arrays in place: no element is copied."""

import numpy as np
import pyopencl as cl  # type: ignore

platform = next(each for each in cl.get_platforms() if each.name == "libcpudev")
context = cl.Context(platform.get_devices())
queue = cl.CommandQueue(context)
saxpy = cl.Program(
    context,
    """
    kernel void saxpy(float a, global const float *x, global float *y) {
      const size_t i = get_global_id(0);
      y[i] += a * x[i];
    }
    """,
).build().saxpy

x = np.arange(1_000_000, dtype=np.float32)
y = np.ones_like(x)
buffers = [cl.Buffer(context, cl.mem_flags.USE_HOST_PTR, hostbuf=array) for array in (x, y)]
saxpy(queue, x.shape, None, np.float32(2), *buffers).wait()

assert np.array_equal(y, 2 * x + 1)
print(y[:4])
