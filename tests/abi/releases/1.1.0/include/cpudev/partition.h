/** @file
 * Sub-devices, whose work runs on their own CPUs alone.
 */
#ifndef CPUDEV_PARTITION_H
#define CPUDEV_PARTITION_H

#include <cpudev/device.h>

CPUDEV_BEGIN_DECLS

/** A way to split a device. */
typedef uint32_t cpudev_partition_scheme;

/** Values of #cpudev_partition_scheme. */
enum {
  /** As many parts as fit, each of `value` compute units. Units left over go unused. */
  CPUDEV_PARTITION_EQUALLY = 1,
  /** One part of `value` compute units for each property, in their order. */
  CPUDEV_PARTITION_BY_COUNTS = 2,
  /** One part for each instance of the #cpudev_affinity_domain in `value`. */
  CPUDEV_PARTITION_BY_AFFINITY_DOMAIN = 3,
  /** One part for each kind of core, the most energy-efficient first. `value` is zero. */
  CPUDEV_PARTITION_BY_CORE_KIND = 4
};

/** Something that CPUs share. A request names one; a query gives a set. */
typedef uint32_t cpudev_affinity_domain;

/** Values of #cpudev_affinity_domain. */
enum {
  CPUDEV_AFFINITY_DOMAIN_NUMA = 1,     /**< A NUMA node. */
  CPUDEV_AFFINITY_DOMAIN_L4_CACHE = 2, /**< A level 4 cache. */
  CPUDEV_AFFINITY_DOMAIN_L3_CACHE = 4, /**< A level 3 cache. */
  CPUDEV_AFFINITY_DOMAIN_L2_CACHE = 8, /**< A level 2 cache. */
  /** A level 1 data cache. */
  CPUDEV_AFFINITY_DOMAIN_L1_CACHE = 16,
  /** The first of those above that splits the device. */
  CPUDEV_AFFINITY_DOMAIN_NEXT_PARTITIONABLE = 32
};

/** One entry of a request. */
typedef struct cpudev_partition_property {
  cpudev_partition_scheme scheme; /**< The same in every entry of a request. */
  uint32_t value;                 /**< Its meaning depends on the scheme. */
} cpudev_partition_property;

/** How to split a device. */
typedef struct cpudev_partition_request {
  uint32_t struct_size; /**< `sizeof(cpudev_partition_request)`. */
  uint32_t count;       /**< The number of properties: 1, except by counts. */
  /** The entries. */
  const cpudev_partition_property *properties;
} cpudev_partition_request;

/** Splits a device into sub-devices with disjoint CPUs. The same request gives the same split.
 *
 * @param device   The parent, which may itself be a part. It stays usable.
 * @param request  How to split it.
 * @param capacity The room in `parts`; zero to ask only for the count.
 * @param parts    Receives the first `capacity` parts, each to be released. NULL exactly when
 *                 `capacity` is zero.
 * @param count    Receives the number of parts in the whole split. May be NULL.
 * @retval CPUDEV_ERROR_INVALID_VALUE The request is empty, mixes schemes or has an unknown one.
 * @retval CPUDEV_ERROR_INVALID_DEVICE_PARTITION_COUNT A count is zero, or they exceed the device.
 * @retval CPUDEV_ERROR_DEVICE_PARTITION_FAILED It does not split that way. The message says what
 *         would work.
 */
CPUDEV_API cpudev_status cpudev_device_partition(cpudev_device device,
                                                 const cpudev_partition_request *request,
                                                 uint32_t capacity, cpudev_device *parts,
                                                 uint32_t *count);

/** What a native handle is. */
typedef uint32_t cpudev_native_kind;

/** Values of #cpudev_native_kind. */
enum {
  /** An `hwloc_const_cpuset_t` of hwloc 2. */
  CPUDEV_NATIVE_HWLOC_CPUSET = 1
};

/** Lends a device's own native object. Do not change or free it, or use it after the device. */
CPUDEV_API cpudev_status cpudev_device_get_native_handle(cpudev_device device,
                                                         cpudev_native_kind kind,
                                                         uintptr_t *native);

/** Makes a sub-device of the root from a native object, which is copied.
 *
 * If the set is exactly the root's CPUs and there are no caps, the result is the root. `options`
 * may be NULL.
 *
 * The caller releases `device`.
 *
 * @retval CPUDEV_ERROR_INVALID_VALUE The set is empty, or has a CPU outside the root device.
 */
CPUDEV_API cpudev_status cpudev_device_create_with_native_handle(
    cpudev_platform platform, cpudev_native_kind kind, uintptr_t native,
    const cpudev_device_options *options, cpudev_device *device);

CPUDEV_END_DECLS

#endif
