#include "harness/device.h"
#include "suites/reduce/sum.h"

static int32_t accumulate(void *values, uint64_t begin, uint64_t end, void *sum) {
  *(float *)sum += sum_floats((const float *)values + begin, end - begin);
  return 0;
}

static int32_t combine(void *values, void *left, void *right) {
  (void)values;
  *(float *)left += *(float *)right;
  return 0;
}

float sum_in_parallel(const float *values, uint64_t count) {
  static const cpudev_reduction reduction = {.struct_size = sizeof reduction,
                                             .size = sizeof(float),
                                             .accumulate = accumulate,
                                             .combine = combine};
  static cpudev_device device;
  if (device.id == 0) {
    device = bench_device();
  }
  float sum = 0;
  bench_check(cpudev_parallel_reduce(device, count, 0, &reduction, (void *)values, &sum));
  return sum;
}
