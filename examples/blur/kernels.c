/* Built once for each instruction set. A work-item is a row. */
#include <cpudev/kernel.h>

#include "blur_row.h"

CPUDEV_KERNEL(blur, (const uint16_t *, input), (uint16_t *, output), (uint32_t, width),
              (uint32_t, height)) {
  CPUDEV_FOR_EACH_ITEM (y) {
    blur_row(input, output, (ptrdiff_t)width, (ptrdiff_t)height, (ptrdiff_t)y);
  }
}

CPUDEV_LIBRARY(&blur_kernel)
