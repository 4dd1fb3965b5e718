/** @file
 * Copying, filling and prefetching memory on a device's cores.
 */
#ifndef CPUDEV_TRANSFER_H
#define CPUDEV_TRANSFER_H

#include <cpudev/status.h>

CPUDEV_BEGIN_DECLS

CPUDEV_END_DECLS

#endif
