/* uneven mandelbrot|triangle: a loop over rows whose costs differ widely. */
#include <string.h>

#include "harness/measure.h"
#include "runtimes/runtime.h"

enum { ROWS = 1024, MANDELBROT_COLUMNS = 32, MANDELBROT_STEPS = 200, TRIANGLE_STEPS_PER_ROW = 6 };

/* The upper half of the set, so that the last rows hold most of the work. */
static uint64_t mandelbrot_row(uint64_t row) {
  const double ci = 1.2 - 1.2 * (double)row / ROWS;
  uint64_t steps = 0;
  for (int column = 0; column < MANDELBROT_COLUMNS; ++column) {
    const double cr = -2 + 2.5 * column / MANDELBROT_COLUMNS;
    double zr = 0;
    double zi = 0;
    for (int step = 0; step < MANDELBROT_STEPS && zr * zr + zi * zi <= 4; ++step, ++steps) {
      const double next = zr * zr - zi * zi + cr;
      zi = 2 * zr * zi + ci;
      zr = next;
    }
  }
  return steps;
}

static uint64_t triangle_row(uint64_t row) {
  uint64_t hash = row + 1;
  for (uint64_t column = 0; column < row * TRIANGLE_STEPS_PER_ROW; ++column) {
    hash = (hash ^ column) * 0x100000001b3U;
  }
  return hash;
}

typedef struct {
  uint64_t (*compute)(uint64_t row);
  /* A cache line each, so that a runtime that deals out single rows is not held back. */
  struct {
    _Alignas(64) uint64_t sum;
  } rows[ROWS];
} problem;

static int32_t add_rows(void *user, uint64_t begin, uint64_t end) {
  problem *work = user;
  for (uint64_t row = begin; row < end; ++row) {
    work->rows[row].sum += work->compute(row);
  }
  return 0;
}

static void launch(void *context, uint64_t repeats) {
  for (uint64_t i = 0; i < repeats; ++i) {
    runtime_for_uneven(ROWS, add_rows, context);
  }
}

int main(int argc, char **argv) {
  problem *work = bench_allocate(sizeof *work);
  const char *shape = bench_argument(argc, argv, 1);
  work->compute = strcmp(shape, "mandelbrot") == 0 ? mandelbrot_row : triangle_row;
  runtime_start();
  const uint64_t passes = bench_time("time", launch, work);
  for (unsigned row = 0; row < ROWS; ++row) {
    if (work->rows[row].sum != passes * work->compute(row)) {
      bench_fail("row %u is wrong", row);
    }
  }
  return 0;
}
