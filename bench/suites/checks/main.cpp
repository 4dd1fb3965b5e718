// first_run NAME: checks a workload of the kernels suite, and times only that run. An interpreter
// takes too long for more, and has nothing to warm up.
#include "suites/kernels/opencl_runtime.hpp"
#include "suites/kernels/workload.hpp"

namespace {

class TimedRuntime final : public OpenclRuntime {
public:
  using OpenclRuntime::OpenclRuntime;

  void run() override {
    const uint64_t start = bench_now_ns();
    OpenclRuntime::run();
    bench_report("time", static_cast<double>(bench_now_ns() - start));
  }
};

} // namespace

int main(int argc, char **argv) {
  const char *name = bench_argument(argc, argv, 1);
  const Workload &workload = find_workload(name);
  TimedRuntime runtime(name, read_source(std::string(KERNEL_FOLDER "/") + name + ".cl"),
                       workload.assumes, std::nullopt);
  Job job(runtime);
  workload.record_and_check(job);
}
