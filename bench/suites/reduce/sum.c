#include "suites/reduce/sum.h"

#include "harness/measure.h"

enum { PERIOD = 7 };

const float *sum_create(uint64_t count) {
  float *values = bench_allocate(count * sizeof *values);
  for (uint64_t i = 0; i < count; ++i) {
    values[i] = i % PERIOD == 0 ? 1.0F : 0.0F;
  }
  return values;
}

float sum_floats(const float *values, uint64_t count) {
  float sum = 0;
  for (uint64_t i = 0; i < count; ++i) {
    sum += values[i];
  }
  return sum;
}

void sum_check(float sum, uint64_t count) {
  const uint64_t ones = (count + PERIOD - 1) / PERIOD;
  if (sum != (float)ones) {
    bench_fail("the sum is %.0f, not %.0f", sum, (double)ones);
  }
}
