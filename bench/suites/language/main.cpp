// language NAME [FOLDER]: builds FOLDER/NAME.cl as OpenCL C 3.0, checks its result, and times it
// from enqueue to finish. FOLDER is cl, or by_hand for the same work without the feature.
#include "suites/kernels/opencl_runtime.hpp"
#include "suites/language/workloads.hpp"

#include <cstdlib>

int main(int argc, char **argv) {
  const std::string name = bench_argument(argc, argv, 1);
  const std::string folder = argc > 2 ? argv[2] : "cl";
  const Workload *workload = std::ranges::find(workloads, name, &Workload::name);
  if (workload == std::end(workloads)) {
    bench_fail("there is no kernel '%s'; see bench/suites/language/cl", name.c_str());
  }
  setenv("BENCH_CL_OPTIONS", "-cl-std=CL3.0", 0);
  OpenclRuntime runtime(name, read_source(SUITE_FOLDER "/" + folder + "/" + name + ".cl"),
                        workload->assumes, std::nullopt);
  Job job(runtime);
  workload->record_and_check(job);
  job.time();
}
