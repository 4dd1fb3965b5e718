/** @file
 * The records that describe a device's CPUs, caches and memory. Zero means unknown, except in a
 * number or position. Each covers only the device's own CPUs.
 */
#ifndef CPUDEV_TOPOLOGY_H
#define CPUDEV_TOPOLOGY_H

#include <cpudev/query.h>

/** What a cache holds. */
typedef uint32_t cpudev_cache_kind;

/** Values of #cpudev_cache_kind. */
enum {
  CPUDEV_CACHE_UNIFIED = 1,    /**< Data and instructions. */
  CPUDEV_CACHE_DATA = 2,       /**< Data. */
  CPUDEV_CACHE_INSTRUCTION = 3 /**< Instructions. */
};

/** One instance of a cache. */
typedef struct cpudev_cache {
  uint32_t level;         /**< 1 is nearest to the core. */
  cpudev_cache_kind kind; /**< What it holds. */
  uint64_t size;          /**< In bytes. */
  uint32_t line_size;     /**< In bytes. */
  uint32_t ways;          /**< Its associativity. */
  uint32_t cpu_count;     /**< How many of the device's CPUs share it. */
  uint32_t first_cpu;     /**< The lowest-numbered of them. */
} cpudev_cache;

/** One NUMA node. */
typedef struct cpudev_numa_node {
  uint32_t os_index;  /**< The operating system's number for it. */
  uint32_t cpu_count; /**< How many of the device's CPUs it is local to. */
  uint64_t size;      /**< Its memory, in bytes. */
} cpudev_numa_node;

/** One kind of core. */
typedef struct cpudev_core_kind {
  uint32_t efficiency; /**< Its rank: 0 uses the least power, and the highest is the fastest. */
  uint32_t cpu_count;  /**< How many of the device's CPUs are of this kind. */
  uint32_t max_mhz;    /**< Its highest clock frequency. */
} cpudev_core_kind;

/** Where one CPU, or hardware thread, sits. A position that is unknown is #CPUDEV_NO_INDEX. */
typedef struct cpudev_cpu {
  uint32_t os_index;  /**< The operating system's number for it. */
  uint32_t package;   /**< Its package's position among the device's packages. */
  uint32_t core;      /**< Its core's position among the device's cores. */
  uint32_t core_kind; /**< A position in #CPUDEV_DEVICE_INFO_CORE_KINDS. */
  uint32_t numa_node; /**< Its nearest node's position in #CPUDEV_DEVICE_INFO_NUMA_NODES. */
  uint32_t l1i_cache; /**< Its instruction cache's position in #CPUDEV_DEVICE_INFO_CACHES. */
  uint32_t l1_cache;  /**< The same for its level 1 data cache. */
  uint32_t l2_cache;  /**< The same for level 2. */
  uint32_t l3_cache;  /**< The same for level 3. */
  uint32_t l4_cache;  /**< The same for level 4. */
} cpudev_cpu;

#endif
