/** @file
 * Allocations.
 */
#ifndef CPUDEV_MEMORY_H
#define CPUDEV_MEMORY_H

#include <cpudev/status.h>

CPUDEV_BEGIN_DECLS

CPUDEV_END_DECLS

#endif
