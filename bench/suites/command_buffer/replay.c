/* opencl_replay UPDATES argument|offset: replays a chain of 100 small kernels, and finishes the
 * queue. Before each replay, that many of the kernels get a new argument or global offset. */
#include "extension.h"
#include "harness/measure.h"

#include <stdbool.h>
#include <string.h>

enum { KERNELS = 100, ITEMS = 512 };

/* The result depends on the order of the launches, and on the argument and offset of each. */
static const char source[] = "kernel void advance(global uint *x, uint term) {\n"
                             "  const size_t i = get_global_id(0) - get_global_offset(0);\n"
                             "  x[i] = x[i] * 5 + term + (uint)get_global_offset(0);\n"
                             "}\n";

typedef struct {
  command_buffer_calls calls;
  cl_command_queue queue;
  command_buffer commands;
  cl_uint updates;
  bool updates_offset;
  uint64_t replays;
  size_t offset;
  cl_uint terms[KERNELS];
  dispatch_argument arguments[KERNELS];
  dispatch_config configs[KERNELS];
  cl_uint config_types[KERNELS];
  const void *config_list[KERNELS];
} chain;

/* What an update adds to the result of a launch. */
static cl_uint addend(uint64_t replay) { return (cl_uint)(replay % 1024) + 1; }

static void record(chain *work, cl_kernel kernel) {
  const cl_ulong properties[] = {COMMAND_BUFFER_FLAGS, COMMAND_BUFFER_MUTABLE, 0};
  cl_int status = CL_SUCCESS;
  work->commands =
      work->calls.create(1, &work->queue, work->updates != 0 ? properties : NULL, &status);
  bench_cl_check(status, "clCreateCommandBufferKHR");
  const size_t items = ITEMS;
  /* PoCL updates no field that is not named. */
  const cl_ulong fields[] = {UPDATABLE_FIELDS,
                             work->updates_offset ? OFFSET_FIELD : ARGUMENTS_FIELD, 0};
  for (cl_uint i = 0; i < KERNELS; ++i) {
    work->terms[i] = i;
    work->arguments[i] = (dispatch_argument){1, sizeof(cl_uint), &work->terms[i]};
    work->configs[i] =
        work->updates_offset
            ? (dispatch_config){.work_dim = 1, .offset = &work->offset}
            : (dispatch_config){.num_args = 1, .work_dim = 1, .args = &work->arguments[i]};
    work->config_types[i] = DISPATCH_CONFIG_TYPE;
    work->config_list[i] = &work->configs[i];
    BENCH_CL(clSetKernelArg(kernel, 1, sizeof(cl_uint), &work->terms[i]));
    BENCH_CL(work->calls.record_kernel(work->commands, NULL, i < work->updates ? fields : NULL,
                                       kernel, 1, NULL, &items, NULL, 0, NULL, NULL,
                                       i < work->updates ? &work->configs[i].command : NULL));
  }
  BENCH_CL(work->calls.finalize(work->commands));
}

static void replay(void *context, uint64_t repeats) {
  chain *work = context;
  for (uint64_t repeat = 0; repeat < repeats; ++repeat) {
    if (work->updates != 0) {
      work->offset = addend(work->replays++);
      for (cl_uint i = 0; i < work->updates; ++i) {
        work->terms[i] = i + (cl_uint)work->offset;
      }
      BENCH_CL(
          work->calls.update(work->commands, work->updates, work->config_types, work->config_list));
    }
    BENCH_CL(work->calls.enqueue(0, NULL, work->commands, 0, NULL, NULL));
    BENCH_CL(clFinish(work->queue));
  }
}

/* Element i starts as i, and each launch is an affine map, so they all are one together. */
static void check(const cl_uint *found, uint64_t replays, cl_uint updates) {
  cl_uint factor = 1;
  cl_uint term = 0;
  for (uint64_t done = 0; done < replays; ++done) {
    for (cl_uint i = 0; i < KERNELS; ++i) {
      factor *= 5;
      term = term * 5 + i + (i < updates ? addend(done) : 0);
    }
  }
  for (cl_uint i = 0; i < ITEMS; ++i) {
    if (found[i] != factor * i + term) {
      bench_fail("element %u is %u, and should be %u", i, found[i], factor * i + term);
    }
  }
}

int main(int argc, char **argv) {
  const uint64_t updates = bench_number_argument(argc, argv, 1);
  if (updates > KERNELS) {
    bench_fail("there are only %d kernels to update", KERNELS);
  }
  const bench_cl_client client = bench_cl_open();
  cl_kernel kernel = bench_cl_kernel(bench_cl_build(&client, source), "advance");
  cl_uint elements[ITEMS];
  for (cl_uint i = 0; i < ITEMS; ++i) {
    elements[i] = i;
  }
  cl_mem buffer = bench_cl_buffer(&client, elements, sizeof elements);
  BENCH_CL(clSetKernelArg(kernel, 0, sizeof(cl_mem), &buffer));
  chain work = {.calls = find_command_buffer_calls(client.device),
                .queue = client.queue,
                .updates = (cl_uint)updates,
                .updates_offset = strcmp(bench_argument(argc, argv, 2), "offset") == 0};
  record(&work, kernel);

  const uint64_t replays = bench_time("time", replay, &work);
  BENCH_CL(clEnqueueReadBuffer(work.queue, buffer, CL_TRUE, 0, sizeof elements, elements, 0, NULL,
                               NULL));
  check(elements, replays, work.updates);
  return 0;
}
