// small_kernels NAME [once]: as `kernels NAME`, on a tenth of the work. With `once`, only the run
// that is checked is timed: an interpreter takes too long for more, and has nothing to warm up.
#include "suites/kernels/opencl_runtime.hpp"
#include "suites/kernels/workload.hpp"

namespace {

class TimedRuntime final : public OpenclRuntime {
public:
  using OpenclRuntime::OpenclRuntime;

  void run() override {
    const uint64_t start = bench_now_ns();
    OpenclRuntime::run();
    last_run_ns = bench_now_ns() - start;
  }

  uint64_t last_run_ns = 0;
};

} // namespace

int main(int argc, char **argv) {
  const char *name = bench_argument(argc, argv, 1);
  const Workload &workload = find_workload(name);
  TimedRuntime runtime(name, read_source(std::string(KERNEL_FOLDER "/") + name + ".cl"),
                       workload.assumes, std::nullopt);
  Job job(runtime);
  job.shrink(10);
  workload.record_and_check(job);
  if (argc > 2) {
    bench_report("time", static_cast<double>(runtime.last_run_ns));
  } else {
    job.time();
  }
}
