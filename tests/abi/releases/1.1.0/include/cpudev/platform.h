/** @file
 * The platform: where discovery starts.
 */
#ifndef CPUDEV_PLATFORM_H
#define CPUDEV_PLATFORM_H

#include <cpudev/status.h>

CPUDEV_BEGIN_DECLS

/** Gets the one platform.
 *
 * The first call that succeeds reads the environment and examines the machine. It starts no thread.
 *
 * @param capacity  The room in `platforms`; zero to ask only for the count.
 * @param platforms Receives the platform. NULL exactly when `capacity` is zero.
 * @param count     Receives 1. May be NULL if `platforms` is not.
 * @retval CPUDEV_ERROR_INVALID_SETTING An environment variable, named in the message, is wrong.
 * @retval CPUDEV_ERROR_INVALID_VALUE   `platforms` and `count` are both NULL.
 */
CPUDEV_API cpudev_status cpudev_platform_get(uint32_t capacity, cpudev_platform *platforms,
                                             uint32_t *count);

/** A question about the platform. */
typedef uint32_t cpudev_platform_info;

/** Values of #cpudev_platform_info. */
enum {
  /** `char[]`: The library's name. */
  CPUDEV_PLATFORM_INFO_NAME = 1,
  /** `char[]`: Who makes the library. */
  CPUDEV_PLATFORM_INFO_VENDOR_NAME = 2,
  /** `char[]`: The library's version, as major.minor.patch. */
  CPUDEV_PLATFORM_INFO_VERSION = 3,
  /** `char[]`: The same as the device's profile. */
  CPUDEV_PLATFORM_INFO_PROFILE = 4,
  /** `char[]`: Extensions of the library, with single spaces between. There are none. */
  CPUDEV_PLATFORM_INFO_EXTENSIONS = 5,
  /** `char[]`: The `cpudev-cc` that builds from source; empty if there is none. */
  CPUDEV_PLATFORM_INFO_COMPILER_PATH = 6,
  /** `char[]`: Where builds are kept; empty if the user has no such place. */
  CPUDEV_PLATFORM_INFO_BUILD_CACHE_PATH = 7,
  /** `uint64_t`: The most bytes that are kept there; zero if the cache is off. */
  CPUDEV_PLATFORM_INFO_BUILD_CACHE_LIMIT = 8,
  /** `uint64_t`: The bytes that are kept there. */
  CPUDEV_PLATFORM_INFO_BUILD_CACHE_SIZE = 9,
  /** `uint64_t`: The builds that are kept there. */
  CPUDEV_PLATFORM_INFO_BUILD_CACHE_ENTRIES = 10,
  /** `char[]`: The `llvm-spirv-19` that reads SPIR-V; empty if it or the compiler is missing. Since
   * 1.1. */
  CPUDEV_PLATFORM_INFO_SPIRV_TRANSLATOR_PATH = 11
};

/** Answers a query about the platform, by the protocol in base.h.
 *
 * @retval CPUDEV_ERROR_INVALID_ENUMERATION This library does not know the query.
 */
CPUDEV_API cpudev_status cpudev_platform_get_info(cpudev_platform platform,
                                                  cpudev_platform_info query, size_t size,
                                                  void *value, size_t *size_ret);

CPUDEV_END_DECLS

#endif
