/* Sums an array. Each worker adds to a sum of its own, so no lock or atomic is needed. */
#include <inttypes.h>

#include "../example.h"

enum { COUNT = 10 * 1000 * 1000 };

typedef struct {
  uint64_t sum;
  char padding[120]; /* Keeps two workers off the same cache line. */
} partial_sum;

typedef struct {
  const uint32_t *values;
  partial_sum *partials;
} reduction;

static int32_t add_range(void *user, uint64_t begin, uint64_t end) {
  const reduction *work = user;
  uint64_t sum = 0;
  for (uint64_t i = begin; i < end; ++i) {
    sum += work->values[i];
  }
  work->partials[cpudev_worker_index()].sum += sum;
  return 0;
}

int main(void) {
  const cpudev_device device = cpu_device();
  const uint32_t workers = compute_units(device);

  uint32_t *values = allocate(COUNT, sizeof *values);
  for (uint32_t i = 0; i < COUNT; ++i) {
    values[i] = i + 1;
  }

  reduction work = {values, allocate(workers, sizeof(partial_sum))};
  check(cpudev_parallel_for(device, COUNT, 0, add_range, &work));
  uint64_t total = 0;
  for (uint32_t worker = 0; worker < workers; ++worker) {
    total += work.partials[worker].sum;
  }

  printf("1 + 2 + ... + %d = %" PRIu64 "\n", COUNT, total);
  free(work.partials);
  free(values);
  return total == (uint64_t)COUNT * (COUNT + 1) / 2 ? EXIT_SUCCESS : EXIT_FAILURE;
}
