/* reduce_RUNTIME FLOATS: sums, back to back. */
#include "harness/measure.h"
#include "suites/reduce/sum.h"

typedef struct {
  const float *values;
  uint64_t count;
} input;

static void reduce(void *context, uint64_t repeats) {
  const input data = *(const input *)context;
  float sum = 0;
  for (uint64_t i = 0; i < repeats; ++i) {
    sum = sum_in_parallel(data.values, data.count);
  }
  sum_check(sum, data.count);
}

int main(int argc, char **argv) {
  const uint64_t count = bench_number_argument(argc, argv, 1);
  input data = {sum_create(count), count};
  bench_time("time", reduce, &data);
  return 0;
}
