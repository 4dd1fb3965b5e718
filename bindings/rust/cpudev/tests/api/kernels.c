/* The C side of kernels.rs. */
#include <cpudev/kernel.h>

typedef struct {
  double values[40];
} table;

CPUDEV_KERNEL(saxpy, (float, a), (const float *, x), (float *, y)) {
  CPUDEV_FOR_EACH_ITEM (i) {
    y[i] += a * x[i];
  }
}

CPUDEV_KERNEL(look_up, (uint8_t, index), (table, from), CPUDEV_LOCAL(double *, scratch),
              (double *, out)) {
  *scratch = from.values[index];
  *out = *scratch;
}

CPUDEV_LIBRARY(&saxpy_kernel, &look_up_kernel)
