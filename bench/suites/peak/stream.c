/* peak_stream BYTES: a sum over that much memory, and STREAM's triad over its thirds. */
#include "harness/measure.h"

typedef struct {
  double *a, *b, *c;
  size_t length;
} arrays;

static void triad(void *context, uint64_t repeats) {
  const arrays data = *(const arrays *)context;
  while (repeats-- > 0) {
#pragma omp parallel for simd schedule(static)
    for (size_t i = 0; i < data.length; ++i) {
      data.a[i] = data.b[i] + 3 * data.c[i];
    }
  }
}

/* After a triad, each position adds up to 7 + 1 + 2. */
static void sum(void *context, uint64_t repeats) {
  const arrays data = *(const arrays *)context;
  while (repeats-- > 0) {
    double total = 0;
#pragma omp parallel for simd schedule(static) reduction(+ : total)
    for (size_t i = 0; i < data.length; ++i) {
      total += data.a[i] + data.b[i] + data.c[i];
    }
    if (total != 10 * (double)data.length) {
      bench_fail("the sum is %g", total);
    }
  }
}

int main(int argc, char **argv) {
  const size_t bytes = bench_number_argument(argc, argv, 1) / 3;
  arrays data = {bench_allocate(bytes), bench_allocate(bytes), bench_allocate(bytes),
                 bytes / sizeof(double)};
#pragma omp parallel for schedule(static)
  for (size_t i = 0; i < data.length; ++i) {
    data.a[i] = 0;
    data.b[i] = 1;
    data.c[i] = 2;
  }
  bench_time("triad", triad, &data);
  bench_time("read", sum, &data);
  return 0;
}
