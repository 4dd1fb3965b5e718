/* idle RATE: the share of a core that is used at RATE tiny launches a second, which may be 0. */
#include "harness/axpby.h"
#include "harness/measure.h"
#include "runtimes/runtime.h"

enum { LARGE = 1 << 20, TINY = 512, SETTLE_NS = 30000000, MIN_DURATION_NS = 100000000 };

int main(int argc, char **argv) {
  const uint64_t rate = bench_number_argument(argc, argv, 1);
  const uint64_t duration = MIN_DURATION_NS + 2 * bench_budget_ns();
  const uint64_t launches = rate * duration / 1000000000;
  axpby *large = axpby_create(LARGE);
  axpby *tiny = axpby_create(TINY);

  /* A runtime that has started no threads would idle too easily. */
  runtime_start();
  runtime_for(LARGE, axpby_range, large);
  bench_sleep_until(bench_now_ns() + SETTLE_NS);

  const uint64_t start = bench_now_ns();
  const uint64_t cpu_before = bench_cpu_ns();
  for (uint64_t i = 0; i < launches; ++i) {
    bench_sleep_until(start + duration * i / launches);
    runtime_for(TINY, axpby_range, tiny);
  }
  bench_sleep_until(start + duration);
  const uint64_t cpu = bench_cpu_ns() - cpu_before;
  bench_report("cpu", 100 * (double)cpu / (double)(bench_now_ns() - start));

  axpby_check(large, 1);
  axpby_check(tiny, launches);
  return 0;
}
