/* traced queued|blocking: the time of an empty command, and of writing its records afterwards. */
#include <string.h>

#include "harness/commands.h"

/* Few enough that no record is dropped, which would be cheaper than keeping it. */
enum { BATCHES = 200, BATCH = 1000 };

int main(int argc, char **argv) {
  const int queued = strcmp(bench_argument(argc, argv, 1), "queued") == 0;
  uint64_t *calls = bench_allocate(sizeof *calls);
  const cpudev_device device = bench_device();
  const cpudev_queue queue = bench_queue(0);
  const cpudev_launch *launch = empty_launch(calls);

  for (int batch = 0; batch < BATCHES; ++batch) {
    const uint64_t start = bench_now_ns();
    for (int i = 0; i < BATCH; ++i) {
      if (queued) {
        submit_and_wait(queue, launch);
      } else {
        bench_check(cpudev_device_launch(device, launch));
      }
    }
    bench_report("time", (double)(bench_now_ns() - start) / BATCH);
  }
  const uint64_t start = bench_now_ns();
  bench_check(cpudev_trace_flush());
  bench_report("writing", (double)(bench_now_ns() - start) / (BATCHES * BATCH));

  if (*calls != (uint64_t)BATCHES * BATCH) {
    bench_fail("the kernel did not run once for each launch");
  }
  return 0;
}
