/// @file
/// A device's CPUs, caches and memory, and the ways to split it.
#ifndef CPUDEV_CPP_TOPOLOGY_HPP
#define CPUDEV_CPP_TOPOLOGY_HPP

#include <cpudev/cpp/base.hpp>

CPUDEV_BEGIN_NAMESPACE

/// What a cache holds.
enum class cache_kind : std::uint32_t {
  unified = CPUDEV_CACHE_UNIFIED,         ///< Data and instructions.
  data = CPUDEV_CACHE_DATA,               ///< Data.
  instruction = CPUDEV_CACHE_INSTRUCTION, ///< Instructions.
};

/// One instance of a cache. Zero means unknown.
struct cache {
  std::uint32_t level;     ///< 1 is nearest to the core.
  cache_kind kind;         ///< What it holds.
  std::uint64_t size;      ///< In bytes.
  std::uint32_t line_size; ///< In bytes.
  std::uint32_t ways;      ///< Its associativity.
  std::uint32_t cpu_count; ///< How many of the device's CPUs share it.
  std::uint32_t first_cpu; ///< The lowest-numbered of them.
};

using cpu = cpudev_cpu;             ///< Where one CPU sits.
using numa_node = cpudev_numa_node; ///< One NUMA node.
using core_kind = cpudev_core_kind; ///< One kind of core.

/// A way to split a device.
enum class partition_scheme : std::uint32_t {
  /// The device is no part of a split.
  no_partition = 0,
  /// Into parts of one size.
  equally = CPUDEV_PARTITION_EQUALLY,
  /// Into parts of given sizes.
  by_counts = CPUDEV_PARTITION_BY_COUNTS,
  /// One part for each instance of an #affinity_domain.
  by_affinity_domain = CPUDEV_PARTITION_BY_AFFINITY_DOMAIN,
  /// One part for each kind of core.
  by_core_kind = CPUDEV_PARTITION_BY_CORE_KIND,
};

/// Something that CPUs share.
enum class affinity_domain : std::uint32_t {
  /// The device was not split by a domain.
  not_applicable = 0,
  /// A NUMA node.
  numa = CPUDEV_AFFINITY_DOMAIN_NUMA,
  /// A level 4 cache.
  l4_cache = CPUDEV_AFFINITY_DOMAIN_L4_CACHE,
  /// A level 3 cache.
  l3_cache = CPUDEV_AFFINITY_DOMAIN_L3_CACHE,
  /// A level 2 cache.
  l2_cache = CPUDEV_AFFINITY_DOMAIN_L2_CACHE,
  /// A level 1 data cache.
  l1_cache = CPUDEV_AFFINITY_DOMAIN_L1_CACHE,
  /// The first of those above that splits the device.
  next_partitionable = CPUDEV_AFFINITY_DOMAIN_NEXT_PARTITIONABLE,
};

/// One entry of the request that made a sub-device.
struct partition_property {
  partition_scheme scheme; ///< How its parent was split.
  std::uint32_t value;     ///< Compute units, an #affinity_domain, or zero.
};

/// What a native handle is.
enum class native_kind : std::uint32_t {
  hwloc_cpuset = CPUDEV_NATIVE_HWLOC_CPUSET, ///< An `hwloc_const_cpuset_t` of hwloc 2.
};

CPUDEV_END_NAMESPACE

#endif
