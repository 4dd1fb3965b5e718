/* The kernel library of client.c. It uses each part of the kernel ABI. */
#include <cpudev/kernel.h>

CPUDEV_KERNEL(saxpy, (float, a), (const float *, x), (float *, y)) {
  CPUDEV_FOR_EACH_ITEM (i) {
    y[i] += a * x[i];
  }
}

/* Turns each row of a group around, by way of local memory. */
CPUDEV_KERNEL(mirror, (uint32_t *, image), (uint64_t, width), CPUDEV_LOCAL(uint32_t *, tile)) {
  CPUDEV_FOR_EACH_GROUP (group) {
    const uint64_t columns = group.end[0] - group.begin[0];
    CPUDEV_FOR_EACH_ITEM_IN (group, x, y) {
      tile[(y - group.begin[1]) * columns + (x - group.begin[0])] = image[y * width + x];
    }
    CPUDEV_FOR_EACH_ITEM_IN (group, x, y) {
      image[y * width + x] = tile[(y - group.begin[1]) * columns + (group.end[0] - 1 - x)];
    }
  }
}

CPUDEV_KERNEL(refuse) { CPUDEV_FAIL("the kernel refuses"); }

CPUDEV_LIBRARY(&saxpy_kernel, &mirror_kernel, &refuse_kernel)
