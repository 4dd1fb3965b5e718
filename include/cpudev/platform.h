/** @file
 * The platform: where discovery starts.
 */
#ifndef CPUDEV_PLATFORM_H
#define CPUDEV_PLATFORM_H

#include <cpudev/status.h>

CPUDEV_BEGIN_DECLS

CPUDEV_API cpudev_status cpudev_platform_get(uint32_t capacity, cpudev_platform *platforms,
                                             uint32_t *count);

CPUDEV_END_DECLS

#endif
