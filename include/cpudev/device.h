/** @file
 * Devices.
 */
#ifndef CPUDEV_DEVICE_H
#define CPUDEV_DEVICE_H

#include <cpudev/status.h>

CPUDEV_BEGIN_DECLS

CPUDEV_END_DECLS

#endif
