/* first_build saxpy|sin_exp: the time from the first OpenCL call to a kernel's result, and the most
 * memory that this process has held by then. */
#include "harness/measure.h"
#include "harness/process.h"
#include "opencl/client.h"

#include <math.h>
#include <stdbool.h>
#include <string.h>

enum { COUNT = 4096 };

static const char SAXPY[] = "kernel void run(global const float *x, global float *y, float a) {\n"
                            "  size_t i = get_global_id(0);\n"
                            "  y[i] = a * x[i] + y[i];\n"
                            "}\n";

static const char SIN_EXP[] = "kernel void run(global const float *x, global float *y, float a) {\n"
                              "  size_t i = get_global_id(0);\n"
                              "  y[i] = sin(a * x[i]) * exp(y[i]);\n"
                              "}\n";

int main(int argc, char **argv) {
  const bool is_saxpy = strcmp(bench_argument(argc, argv, 1), "saxpy") == 0;
  const float a = 3;
  const size_t count = COUNT;
  static float x[COUNT], y[COUNT];
  for (int i = 0; i < COUNT; ++i) {
    x[i] = (float)i / COUNT;
  }

  const uint64_t start = bench_now_ns();
  const bench_cl_client client = bench_cl_open();
  const uint64_t opened = bench_now_ns();
  cl_kernel kernel = bench_cl_kernel(bench_cl_build(&client, is_saxpy ? SAXPY : SIN_EXP), "run");
  cl_mem in = bench_cl_buffer(&client, x, sizeof x), out = bench_cl_buffer(&client, x, sizeof x);
  BENCH_CL(clSetKernelArg(kernel, 0, sizeof(cl_mem), &in));
  BENCH_CL(clSetKernelArg(kernel, 1, sizeof(cl_mem), &out));
  BENCH_CL(clSetKernelArg(kernel, 2, sizeof a, &a));
  BENCH_CL(clEnqueueNDRangeKernel(client.queue, kernel, 1, NULL, &count, NULL, 0, NULL, NULL));
  BENCH_CL(clEnqueueReadBuffer(client.queue, out, CL_TRUE, 0, sizeof y, y, 0, NULL, NULL));
  const uint64_t end = bench_now_ns();

  bench_report("build", (double)(end - opened));
  bench_report("with_start", (double)(end - start));
  bench_report("memory", (double)bench_peak_bytes());
  for (int i = 0; i < COUNT; ++i) {
    const float expected = is_saxpy ? a * x[i] + x[i] : sinf(a * x[i]) * expf(x[i]);
    if (!(fabsf(y[i] - expected) < 1e-5F)) {
      bench_fail("element %d is %g, not %g", i, y[i], expected);
    }
  }
  return 0;
}
