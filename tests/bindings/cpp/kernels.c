#include <cpudev/kernel.h>

struct pair {
  int32_t first;
  int32_t second;
};

CPUDEV_KERNEL(saxpy, (float, a), (const float *, x), (float *, y)) {
  CPUDEV_FOR_EACH_ITEM (i) {
    y[i] += a * x[i];
  }
}

CPUDEV_KERNEL_WITH(CPUDEV_NEEDS(4, 2, 0, 0, 0), mixed, (struct pair, both), (uint32_t, extra),
                   CPUDEV_LOCAL(int32_t *, scratch), (void *, sum)) {
  scratch[0] = both.first + both.second + (int32_t)extra;
  *(int32_t *)sum = scratch[0];
}

CPUDEV_LIBRARY(&saxpy_kernel, &mixed_kernel)
