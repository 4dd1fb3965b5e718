/** @file
 * The version of the headers and of the library.
 */
#ifndef CPUDEV_VERSION_H
#define CPUDEV_VERSION_H

#include <cpudev/base.h>

CPUDEV_BEGIN_DECLS

#define CPUDEV_VERSION_MAJOR 1 /**< The headers' major version. */
#define CPUDEV_VERSION_MINOR 1 /**< The headers' minor version. */
#define CPUDEV_VERSION_PATCH 0 /**< The headers' patch level. */

/** Packs a version into a number that compares as versions do. */
#define CPUDEV_MAKE_VERSION(major, minor, patch) ((major) * 1000000U + (minor) * 1000U + (patch))

/** The version of these headers. */
#define CPUDEV_VERSION                                                                             \
  CPUDEV_MAKE_VERSION(CPUDEV_VERSION_MAJOR, CPUDEV_VERSION_MINOR, CPUDEV_VERSION_PATCH)

/** The version of the library in use, packed as #CPUDEV_VERSION is. */
CPUDEV_API uint32_t cpudev_version(void);

CPUDEV_END_DECLS

#endif
