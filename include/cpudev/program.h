/** @file
 * Kernel libraries and kernels.
 */
#ifndef CPUDEV_PROGRAM_H
#define CPUDEV_PROGRAM_H

#include <cpudev/kernel.h>
#include <cpudev/status.h>

CPUDEV_BEGIN_DECLS

CPUDEV_END_DECLS

#endif
