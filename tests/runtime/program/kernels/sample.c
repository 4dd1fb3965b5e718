/* Uses all of kernel.h. It is compiled as C and as C++. */
#include <cpudev/kernel.h>

#include <stdbool.h>

#ifndef EDITION
#define EDITION 1
#endif

struct opaque;
struct pair {
  char first;
  double second;
};

CPUDEV_KERNEL(saxpy, (float, a), (const float *__restrict, x), (float *__restrict, y)) {
  CPUDEV_FOR_EACH_ITEM (i) {
    y[i] += a * x[i];
  }
}

CPUDEV_KERNEL(identify, (const char **, target), (int *, edition)) {
  *target = CPUDEV_TARGET;
  *edition = EDITION;
}

CPUDEV_KERNEL(refuse) { CPUDEV_FAIL("no, thank you"); }

/* Reverses each group's values, which takes a barrier. */
CPUDEV_KERNEL_WITH(CPUDEV_NEEDS(8, 0, 0, 24, 4096), reverse, (int32_t *, values),
                   CPUDEV_LOCAL(int32_t *, scratch)) {
  CPUDEV_FOR_EACH_GROUP (group) {
    CPUDEV_FOR_EACH_ITEM_IN (group, i) {
      scratch[i - group.begin[0]] = values[i];
    }
    CPUDEV_FOR_EACH_ITEM_IN (group, i) {
      values[i] = scratch[group.end[0] - 1 - i];
    }
  }
}

CPUDEV_KERNEL(types, (uint8_t, byte), (struct pair, both), (const struct opaque *, hidden),
              (volatile uint64_t *, counter), (bool, flag), (const int16_t, small),
              (void *, anything)) {
  *counter = (uint64_t)(byte + both.first + (int)both.second + flag + small) + (hidden == anything);
}

CPUDEV_LIBRARY(&saxpy_kernel, &identify_kernel, &refuse_kernel, &reverse_kernel, &types_kernel)
