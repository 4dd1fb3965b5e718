/* peak_fma float|double OPERATIONS: independent chains of the widest FMA, on every CPU. */
#include <omp.h>
#include <string.h>

#include "harness/measure.h"

#if defined(__AVX512F__)
enum { VECTOR_BYTES = 64, CHAINS = 24 };
#elif defined(__AVX__)
enum { VECTOR_BYTES = 32, CHAINS = 12 };
#elif defined(__aarch64__)
enum { VECTOR_BYTES = 16, CHAINS = 24 };
#else
enum { VECTOR_BYTES = 16, CHAINS = 12 };
#endif

/* Each step negates a chain, so an even number of them brings it back to its start. */
static volatile const float minus_two = -2;

/* NOLINTBEGIN(bugprone-macro-parentheses) */
#define DEFINE_LOOP(type)                                                                          \
  static void loop_of_##type(uint64_t operations) {                                                \
    typedef type vector __attribute__((vector_size(VECTOR_BYTES)));                                \
    const vector factor = (vector){0} + (type)minus_two;                                           \
    const uint64_t steps = operations / (VECTOR_BYTES / sizeof(type) * CHAINS * 2);                \
    volatile vector ends[CHAINS];                                                                  \
    vector x[CHAINS];                                                                              \
    _Pragma("GCC unroll 24") for (int i = 0; i < CHAINS; ++i) {                                    \
      ends[i] = factor;                                                                            \
      x[i] = ends[i];                                                                              \
    }                                                                                              \
    for (uint64_t step = 0; step < steps; ++step) {                                                \
      _Pragma("GCC unroll 24") for (int i = 0; i < CHAINS; ++i) { x[i] += x[i] * factor; }         \
    }                                                                                              \
    _Pragma("GCC unroll 24") for (int i = 0; i < CHAINS; ++i) { ends[i] = x[i]; }                  \
    for (int i = 0; i < CHAINS; ++i) {                                                             \
      if (ends[i][0] != (steps % 2 == 0 ? -2 : 2)) {                                               \
        bench_fail("chain %d is wrong", i);                                                        \
      }                                                                                            \
    }                                                                                              \
  }
/* NOLINTEND(bugprone-macro-parentheses) */

DEFINE_LOOP(float)
DEFINE_LOOP(double)

typedef struct {
  void (*loop)(uint64_t operations);
  uint64_t operations;
} job;

static void run(void *context, uint64_t repeats) {
  const job *work = context;
#pragma omp parallel
  work->loop(repeats * work->operations / (uint64_t)omp_get_num_threads());
}

int main(int argc, char **argv) {
  job work = {strcmp(bench_argument(argc, argv, 1), "float") == 0 ? loop_of_float : loop_of_double,
              bench_number_argument(argc, argv, 2)};
  bench_time("time", run, &work);
  return 0;
}
