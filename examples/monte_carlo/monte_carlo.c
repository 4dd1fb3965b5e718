/* Simulates prices, and then takes their mean, their histogram and those above 150, in order. */
#include <stdio.h>

#include "prices.h"

enum { PATHS = 1 << 18, BINS = 8 };
static float prices[PATHS], high[PATHS];
typedef struct {
  double sum;
  long kept, bins[BINS];
} tally;

static int32_t count(void *values, uint64_t begin, uint64_t end, void *accumulator) {
  tally *t = accumulator;
  for (const float *p = (float *)values + begin; p < (float *)values + end; ++p) {
    t->sum += *p;
    t->kept += *p > 150;
    ++t->bins[*p < 25 * BINS ? (int)*p / 25 : BINS - 1];
  }
  return 0;
}

static int32_t add(void *values __attribute__((unused)), void *left, void *right) {
  tally *t = left;
  t->sum += ((tally *)right)->sum;
  t->kept += ((tally *)right)->kept;
  for (int bin = 0; bin < BINS; ++bin) {
    t->bins[bin] += ((tally *)right)->bins[bin];
  }
  return 0;
}

static int32_t keep(void *values, uint64_t begin, uint64_t end, void *before) {
  for (const float *p = (float *)values + begin; p < (float *)values + end; ++p) {
    if (*p > 150) {
      high[((tally *)before)->kept++] = *p;
    }
  }
  return 0;
}

int main(void) {
  cpudev_platform platform;
  cpudev_dispatch paths = {.global_size = {PATHS}};
  tally all;
  const cpudev_reduction tallies = {sizeof tallies, sizeof all, count, add, NULL, NULL};
  if (cpudev_platform_get(1, &platform, NULL) ||
      cpudev_device_get(platform, CPUDEV_DEVICE_TYPE_CPU, 1, &paths.device, NULL) ||
      cpudev_program_load_linked(paths.device, prices_variants, &paths.program) ||
      launch_simulate(paths, prices, 100, 0.3F) ||
      cpudev_parallel_scan(paths.device, PATHS, 0, &tallies, keep, prices, &all)) {
    fprintf(stderr, "%s\n", cpudev_error_message());
    return 1;
  }
  printf("mean %.1f, %.1f%% from 75 to 100, %.1f%% above 150, the first %.1f\n", all.sum / PATHS,
         100.0 * (double)all.bins[3] / PATHS, 100.0 * (double)all.kept / PATHS, high[0]);
  return 0;
}
