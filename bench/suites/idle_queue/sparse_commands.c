/* sparse_commands waited|unattended: the share of a core used at 100 tiny commands a second. */
#include <string.h>

#include "harness/commands.h"

enum { TINY = 512, COMMANDS = 50, PERIOD_NS = 10000000 };

int main(int argc, char **argv) {
  const int waits = strcmp(bench_argument(argc, argv, 1), "waited") == 0;
  axpby *data = axpby_create(TINY);
  const cpudev_queue queue = bench_queue(0);
  const cpudev_launch *launch = axpby_launch(data);
  submit_and_wait(queue, launch);

  const uint64_t start = bench_now_ns() + PERIOD_NS;
  bench_sleep_until(start);
  const uint64_t cpu_before = bench_cpu_ns();
  for (uint64_t i = 1; i <= COMMANDS; ++i) {
    submit_many(queue, launch, 1);
    if (waits) {
      bench_check(cpudev_queue_finish(queue));
    }
    bench_sleep_until(start + i * PERIOD_NS);
  }
  const uint64_t cpu = bench_cpu_ns() - cpu_before;
  bench_report("cpu", 100 * (double)cpu / (double)(bench_now_ns() - start));

  bench_check(cpudev_queue_finish(queue));
  axpby_check(data, COMMANDS + 1);
  return 0;
}
