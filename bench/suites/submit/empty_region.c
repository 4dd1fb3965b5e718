/* An OpenMP parallel region with no more in it than keeps the compiler from removing it. */
#include <omp.h>

#include "harness/measure.h"

static void run_regions(void *context, uint64_t repeats) {
  uint64_t *calls = context;
  for (uint64_t i = 0; i < repeats; ++i) {
#pragma omp parallel
    if (omp_get_thread_num() == 0) {
      ++*calls;
    }
  }
}

int main(void) {
  uint64_t *calls = bench_allocate(sizeof *calls);
  const uint64_t regions = bench_time("time", run_regions, calls);
  if (*calls != regions) {
    bench_fail("a region did not run");
  }
  return 0;
}
