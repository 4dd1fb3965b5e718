#include <cpudev/kernel.h>

CPUDEV_KERNEL(axpby, (float, a), (const float *, x), (float, b), (float *, y)) {
  CPUDEV_FOR_EACH_ITEM (i) {
    y[i] = a * x[i] + b * y[i];
  }
}

CPUDEV_LIBRARY(&axpby_kernel)
