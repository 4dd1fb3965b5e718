#include <cpudev/kernel.h>

CPUDEV_KERNEL(count, (int32_t *, total)) {
  CPUDEV_FOR_EACH_ITEM (i) {
    ++*total;
  }
}

CPUDEV_LIBRARY(&count_kernel)
