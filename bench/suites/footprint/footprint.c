/* footprint blocking|waited|unwaited LAUNCHES: how far the peak of resident memory rises after the
 * first hundredth of the launches. */
#include <string.h>

#include "harness/commands.h"
#include "harness/process.h"

static void run(const char *way, cpudev_queue queue, const cpudev_launch *launch, uint64_t count) {
  const cpudev_device device = bench_device();
  if (strcmp(way, "blocking") == 0) {
    for (uint64_t i = 0; i < count; ++i) {
      bench_check(cpudev_device_launch(device, launch));
    }
  } else if (strcmp(way, "waited") == 0) {
    for (uint64_t i = 0; i < count; ++i) {
      submit_and_wait(queue, launch);
    }
  } else {
    submit_many(queue, launch, count);
    bench_check(cpudev_queue_finish(queue));
  }
}

int main(int argc, char **argv) {
  const char *way = bench_argument(argc, argv, 1);
  const uint64_t launches = bench_number_argument(argc, argv, 2);
  axpby *data = axpby_create(512);
  const cpudev_launch *launch = axpby_launch(data);
  const cpudev_queue queue = bench_queue(0);

  const uint64_t early = launches / 100;
  run(way, queue, launch, early);
  const uint64_t peak_before = bench_peak_bytes();
  const uint64_t start = bench_now_ns();
  run(way, queue, launch, launches - early);
  const uint64_t elapsed = bench_now_ns() - start;
  const uint64_t peak = bench_peak_bytes();

  bench_report("growth", peak > peak_before ? (double)(peak - peak_before) : 0);
  bench_report("peak", (double)peak);
  bench_report("time", (double)elapsed / (double)(launches - early));
  axpby_check(data, launches);
  return 0;
}
