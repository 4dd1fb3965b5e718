// kernels NAME [SHAPE]: builds cl/NAME.cl, checks its result, and times it from enqueue to finish.
// SHAPE, such as 64, 4x4x4 or NULL, replaces the local size.
#include "suites/kernels/opencl_runtime.hpp"
#include "suites/kernels/workload.hpp"

int main(int argc, char **argv) {
  const char *name = bench_argument(argc, argv, 1);
  const Workload &workload = find_workload(name);
  const auto shape = argc > 2 ? std::optional(parse_shape(argv[2])) : std::nullopt;
  OpenclRuntime runtime(name, read_source(std::string(KERNEL_FOLDER "/") + name + ".cl"),
                        workload.assumes, shape);
  Job job(runtime, shape);
  workload.record_and_check(job);
  job.time();
}
