/* Sums floats. The sum has the same bits on every run, for any number of threads. */
#include "../example.h"

enum { COUNT = 10 * 1000 * 1000 };

static int32_t add_values(void *user, uint64_t begin, uint64_t end, void *accumulator) {
  const float *values = user;
  float sum = *(float *)accumulator;
  for (uint64_t i = begin; i < end; ++i) {
    sum += values[i];
  }
  *(float *)accumulator = sum;
  return 0;
}

static int32_t add_sums(void *user, void *left, void *right) {
  (void)user;
  *(float *)left += *(float *)right;
  return 0;
}

int main(void) {
  float *values = allocate(COUNT, sizeof *values);
  for (int i = 0; i < COUNT; ++i) {
    values[i] = 1.0F / (float)(i + 1);
  }

  float sum = 0;
  const cpudev_reduction reduction = {.struct_size = sizeof reduction,
                                      .size = sizeof sum,
                                      .accumulate = add_values,
                                      .combine = add_sums};
  check(cpudev_parallel_reduce(cpu_device(), COUNT, 0, &reduction, values, &sum));

  printf("1/1 + 1/2 + ... + 1/%d = %.9g\n", COUNT, sum);
  free(values);
  return sum > 16.695F && sum < 16.696F ? EXIT_SUCCESS : EXIT_FAILURE;
}
