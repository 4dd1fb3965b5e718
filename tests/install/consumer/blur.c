/* Besides its work, the kernel says which variant ran. */
#include <cpudev/kernel.h>

CPUDEV_KERNEL(blur, (const float *, in), (float *, out), (const char **, target)) {
  CPUDEV_FOR_EACH_ITEM (i) {
    out[i] = (in[i] + 2 * in[i + 1] + in[i + 2]) / 4;
    if (i == 0) {
      *target = CPUDEV_TARGET;
    }
  }
}

CPUDEV_LIBRARY(&blur_kernel)
