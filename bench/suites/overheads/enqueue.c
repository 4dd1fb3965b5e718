/* Enqueues a kernel that only counts its launches, and finishes the queue. */
#include "harness/measure.h"
#include "opencl/client.h"

typedef struct {
  cl_command_queue queue;
  cl_kernel kernel;
} submission;

static void enqueue_and_finish(void *context, uint64_t repeats) {
  const submission *work = context;
  const size_t one = 1;
  for (uint64_t i = 0; i < repeats; ++i) {
    BENCH_CL(clEnqueueNDRangeKernel(work->queue, work->kernel, 1, NULL, &one, NULL, 0, NULL, NULL));
    BENCH_CL(clFinish(work->queue));
  }
}

int main(void) {
  const bench_cl_client client = bench_cl_open();
  cl_program program = bench_cl_build(&client, "kernel void count(global ulong *n) { ++*n; }");
  submission work = {client.queue, bench_cl_kernel(program, "count")};
  cl_ulong calls = 0;
  cl_mem counter = bench_cl_buffer(&client, &calls, sizeof calls);
  BENCH_CL(clSetKernelArg(work.kernel, 0, sizeof(cl_mem), &counter));

  const uint64_t launches = bench_time("time", enqueue_and_finish, &work);
  BENCH_CL(
      clEnqueueReadBuffer(work.queue, counter, CL_TRUE, 0, sizeof calls, &calls, 0, NULL, NULL));
  if (calls != launches) {
    bench_fail("the kernel did not run once for each launch");
  }
  return 0;
}
