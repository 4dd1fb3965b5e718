/* scaling compute|memory|uneven ITEMS: long blocking launches, back to back. */
#include <inttypes.h>
#include <string.h>

#include "harness/axpby.h"
#include "harness/measure.h"
#include "runtimes/runtime.h"

enum { COMPUTE_STEPS = 16, MOST_UNEVEN_STEPS = 8192 };

typedef struct {
  void (*loop)(uint64_t count, runtime_range_fn fn, void *user);
  uint64_t count;
  runtime_range_fn fn;
  void *user;
} launch;

static void repeat(void *context, uint64_t repeats) {
  const launch *what = context;
  for (uint64_t i = 0; i < repeats; ++i) {
    what->loop(what->count, what->fn, what->user);
  }
}

static uint32_t hash(uint64_t item, uint64_t steps) {
  uint64_t value = item + 1;
  for (uint64_t step = 0; step < steps; ++step) {
    value = (value ^ value >> 29) * 0x100000001b3U;
  }
  return (uint32_t)value | 1;
}

static int32_t add_hashes(void *user, uint64_t begin, uint64_t end) {
  uint32_t *sums = user;
  for (uint64_t item = begin; item < end; ++item) {
    sums[item] += hash(item, COMPUTE_STEPS);
  }
  return 0;
}

static void check_sum(uint64_t item, uint32_t sum, uint64_t passes, uint64_t steps) {
  if (sum != (uint32_t)(passes * hash(item, steps))) {
    bench_fail("item %" PRIu64 " is wrong", item);
  }
}

static void measure_compute(uint64_t count) {
  uint32_t *sums = bench_allocate(count * sizeof *sums);
  const uint64_t passes =
      bench_time("time", repeat, &(launch){runtime_for, count, add_hashes, sums});
  for (uint64_t item = 0; item < count; ++item) {
    check_sum(item, sums[item], passes, COMPUTE_STEPS);
  }
}

typedef struct {
  uint64_t count;
  /* A cache line each, so that a runtime that deals out single rows is not held back. */
  struct {
    _Alignas(64) uint32_t sum;
  } rows[];
} triangle;

static uint64_t steps_of(const triangle *work, uint64_t row) {
  return row * MOST_UNEVEN_STEPS / work->count;
}

static int32_t add_rows(void *user, uint64_t begin, uint64_t end) {
  triangle *work = user;
  for (uint64_t row = begin; row < end; ++row) {
    work->rows[row].sum += hash(row, steps_of(work, row));
  }
  return 0;
}

static void measure_uneven(uint64_t count) {
  triangle *work = bench_allocate(sizeof *work + count * sizeof work->rows[0]);
  work->count = count;
  const uint64_t passes =
      bench_time("time", repeat, &(launch){runtime_for_uneven, count, add_rows, work});
  for (uint64_t row = 0; row < count; ++row) {
    check_sum(row, work->rows[row].sum, passes, steps_of(work, row));
  }
}

static int32_t set_ones(void *floats, uint64_t begin, uint64_t end) {
  for (uint64_t i = begin; i < end; ++i) {
    ((float *)floats)[i] = 1;
  }
  return 0;
}

/* The runtime's threads touch each page first, so that Linux places it on their own NUMA node. */
static void measure_memory(uint64_t count) {
  enum { GAP_FLOATS = 256 };
  float *x = bench_allocate((2 * count + GAP_FLOATS) * sizeof *x);
  runtime_for(count, set_ones, x);
  axpby data = {.x = x, .y = x + count + GAP_FLOATS, .a = 1, .b = 1, .count = count};
  axpby_check(&data, bench_time("time", repeat, &(launch){runtime_for, count, axpby_range, &data}));
}

int main(int argc, char **argv) {
  const char *kind = bench_argument(argc, argv, 1);
  const uint64_t count = bench_number_argument(argc, argv, 2);
  runtime_start();
  if (strcmp(kind, "compute") == 0) {
    measure_compute(count);
  } else if (strcmp(kind, "memory") == 0) {
    measure_memory(count);
  } else if (strcmp(kind, "uneven") == 0) {
    measure_uneven(count);
  } else {
    bench_fail("'%s' is not compute, memory or uneven", kind);
  }
  return 0;
}
