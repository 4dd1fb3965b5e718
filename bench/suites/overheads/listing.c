/* The time and the most memory that `clinfo -l` takes. */
#include "harness/measure.h"
#include "harness/process.h"

#include <string.h>

static void list_devices(void) {
  const bench_child child = bench_run((const char *[]){"clinfo", "-l", NULL});
  if (strstr(child.output, "Device #0") == NULL) {
    bench_fail("clinfo listed no device");
  }
  bench_report("time", (double)(child.ended_ns - child.started_ns));
  bench_report("memory", (double)child.peak_bytes);
}

int main(void) {
  const uint64_t deadline = bench_now_ns() + bench_budget_ns();
  do {
    list_devices();
  } while (bench_now_ns() < deadline);
  return 0;
}
