/* spaced FLOATS: blocking launches, with a sleep of a millisecond before each. */
#include "harness/axpby.h"
#include "harness/measure.h"
#include "runtimes/runtime.h"

enum { GAP_NS = 1000000, WARM_UP_LAUNCHES = 10, MIN_LAUNCHES = 30 };

static uint64_t sleep_and_launch(axpby *data) {
  bench_sleep_until(bench_now_ns() + GAP_NS);
  const uint64_t start = bench_now_ns();
  runtime_for(data->count, axpby_range, data);
  return bench_now_ns() - start;
}

int main(int argc, char **argv) {
  axpby *data = axpby_create(bench_number_argument(argc, argv, 1));
  const uint64_t launches = MIN_LAUNCHES + bench_budget_ns() / GAP_NS;
  uint64_t *elapsed = bench_allocate(launches * sizeof *elapsed);
  runtime_start();
  for (int i = 0; i < WARM_UP_LAUNCHES; ++i) {
    elapsed[0] = sleep_and_launch(data);
  }

  const uint64_t cpu_before = bench_cpu_ns();
  for (uint64_t i = 0; i < launches; ++i) {
    elapsed[i] = sleep_and_launch(data);
  }
  bench_report("cpu", (double)(bench_cpu_ns() - cpu_before) / (double)launches);
  for (uint64_t i = 0; i < launches; ++i) {
    bench_report("time", (double)elapsed[i]);
  }
  axpby_check(data, WARM_UP_LAUNCHES + launches);
  return 0;
}
