// kernels NAME [SHAPE]: builds cl/NAME.cl, checks its result, and times it from enqueue to finish.
// SHAPE, such as 64, 4x4x4 or NULL, replaces the local size.
#include "suites/kernels/opencl_runtime.hpp"
#include "suites/kernels/workload.hpp"

#include <fstream>

namespace {

std::string read_source(const std::string &name) {
  const std::string path = KERNEL_FOLDER "/" + name + ".cl";
  std::string source;
  if (!std::getline(std::ifstream(path), source, '\0')) {
    bench_fail("cannot read %s", path.c_str());
  }
  return source;
}

} // namespace

int main(int argc, char **argv) {
  const char *name = bench_argument(argc, argv, 1);
  const Workload &workload = find_workload(name);
  const auto shape = argc > 2 ? std::optional(parse_shape(argv[2])) : std::nullopt;
  OpenclRuntime runtime(name, read_source(name), workload.assumes, shape);
  Job job(runtime, shape);
  workload.record_and_check(job);
  job.time();
}
