/* Gets one answer, then prints the time, and the most memory that it has used. For start.c. */
#include "discover.h"
#include "harness/measure.h"
#include "harness/process.h"

#include <inttypes.h>
#include <stdio.h>

int main(void) {
  const uint32_t cpus = discover();
  const uint64_t now = bench_now_ns();
  const uint64_t peak_bytes = bench_peak_bytes();
  const uint64_t threads = bench_thread_count();
  if (cpus == 0 || threads != 1) {
    bench_fail("found %u CPUs, and has %" PRIu64 " threads", cpus, threads);
  }
  printf("%" PRIu64 " %" PRIu64 "\n", now, peak_bytes);
  return 0;
}
