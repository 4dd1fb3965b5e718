/* Gets one answer, then prints the time, and the most memory that it has used. For start.c. */
#include "discover.h"
#include "harness/measure.h"

#include <inttypes.h>
#include <stdio.h>

int main(void) {
  const uint32_t cpus = discover();
  const uint64_t now = bench_now_ns();

  unsigned long peak_kib = 0;
  unsigned threads = 0;
  char line[256];
  FILE *status = fopen("/proc/self/status", "r");
  if (status == NULL) {
    bench_fail("cannot read /proc/self/status");
  }
  while (fgets(line, sizeof line, status) != NULL) {
    sscanf(line, "VmHWM: %lu", &peak_kib);
    sscanf(line, "Threads: %u", &threads);
  }
  fclose(status);
  if (cpus == 0 || threads != 1) {
    bench_fail("found %u CPUs, and has %u threads", cpus, threads);
  }
  printf("%" PRIu64 " %lu\n", now, peak_kib * 1024);
  return 0;
}
