/** @file
 * Allocations. Any host pointer works in a kernel; these add alignment, huge pages and NUMA
 * placement, and can be looked up by address.
 */
#ifndef CPUDEV_MEMORY_H
#define CPUDEV_MEMORY_H

#include <cpudev/status.h>

CPUDEV_BEGIN_DECLS

/** Options of an allocation. */
typedef uint32_t cpudev_memory_flags;

/** Values of #cpudev_memory_flags. */
enum {
  /** Align and pad to transparent huge pages, and ask for them. Where Linux has none to give, the
   * memory has ordinary pages. */
  CPUDEV_MEMORY_HUGE_PAGES = 1
};

/** Which NUMA nodes an allocation's pages come from. */
typedef uint32_t cpudev_memory_placement;

/** Values of #cpudev_memory_placement. */
enum {
  /** As for `malloc`: usually the node of the thread that first writes to each page. */
  CPUDEV_PLACEMENT_DEFAULT = 0,
  /** Only the device's nodes, whichever thread writes first. */
  CPUDEV_PLACEMENT_LOCAL = 1,
  /** The device's nodes in turn, page by page. */
  CPUDEV_PLACEMENT_INTERLEAVED = 2,
  /** Only the node in cpudev_memory_options::numa_node, which need not be one of the device's. */
  CPUDEV_PLACEMENT_NODE = 3
};

/** How to allocate. */
typedef struct cpudev_memory_options {
  uint32_t struct_size;              /**< `sizeof(cpudev_memory_options)`. */
  cpudev_memory_flags flags;         /**< Options. */
  cpudev_memory_placement placement; /**< Where the pages come from. */
  /** With #CPUDEV_PLACEMENT_NODE, the operating system's number for the node; otherwise zero. */
  uint32_t numa_node;
  /** In bytes: zero or a power of two. Every allocation is aligned to at least 128. */
  size_t alignment;
  /** If not zero, one of #CPUDEV_DEVICE_INFO_HUGE_PAGE_SIZES. The pages then come from the pool of
   * that size which the administrator has reserved, or the call fails. */
  size_t reserved_page_size;
} cpudev_memory_options;

/** Allocates `size` bytes, with unspecified contents. `options` may be NULL.
 *
 * The host and every device can use the memory. It lasts until cpudev_memory_free(), even if the
 * device is released first.
 *
 * @retval CPUDEV_ERROR_INVALID_SIZE        `size` is zero.
 * @retval CPUDEV_ERROR_LIMIT_EXCEEDED      It is past #CPUDEV_DEVICE_INFO_MAX_MEM_ALLOC_SIZE.
 * @retval CPUDEV_ERROR_INVALID_VALUE       A bad alignment, or a node that the process cannot use.
 * @retval CPUDEV_ERROR_UNSUPPORTED_FEATURE The machine has no such size of page.
 * @retval CPUDEV_ERROR_OUT_OF_MEMORY       Memory, or the pool of reserved pages, ran out.
 * @retval CPUDEV_ERROR_SYSTEM              Linux refused the placement.
 */
CPUDEV_API cpudev_status cpudev_memory_allocate(cpudev_device device, size_t size,
                                                const cpudev_memory_options *options,
                                                void **pointer);

/** Frees an allocation at once. NULL does nothing.
 *
 * Commands do not keep memory alive, since a kernel can reach it through any pointer. As with
 * `free`, no command that uses it may be in flight, or be replayed later. To free without waiting,
 * call this from the callback of the last such command's event.
 *
 * @retval CPUDEV_ERROR_NOT_FOUND     `pointer` is in no live allocation.
 * @retval CPUDEV_ERROR_INVALID_VALUE It is in one, but not at its start. Nothing is freed.
 */
CPUDEV_API cpudev_status cpudev_memory_free(void *pointer);

/** A question about an allocation. */
typedef uint32_t cpudev_memory_info;

/** Values of #cpudev_memory_info. */
enum {
  /** `void *`: Its first byte. */
  CPUDEV_MEMORY_INFO_BASE = 1,
  /** `size_t`: The bytes that were asked for. */
  CPUDEV_MEMORY_INFO_SIZE = 2,
  /** `cpudev_device`: The device that it was made for. It gets no new reference, and is valid only
     while you hold one. */
  CPUDEV_MEMORY_INFO_DEVICE = 3,
  /** `size_t`: The alignment that it was given, which may be more than was asked for. */
  CPUDEV_MEMORY_INFO_ALIGNMENT = 4,
  /** `cpudev_memory_flags`: The flags that were asked for. */
  CPUDEV_MEMORY_INFO_FLAGS = 5,
  /** `cpudev_memory_placement`: The placement that was asked for. */
  CPUDEV_MEMORY_INFO_PLACEMENT = 6,
  /** `uint32_t[]`: The numbers of the nodes that it is placed on; empty by default. */
  CPUDEV_MEMORY_INFO_NUMA_NODES = 7,
  /** `size_t`: The size of its reserved pages, or 0. */
  CPUDEV_MEMORY_INFO_RESERVED_PAGE_SIZE = 8
};

/** Answers a query about the allocation that holds the byte at `pointer`, by the protocol in
 * base.h. Any address may be asked about; none is read.
 *
 * @retval CPUDEV_ERROR_NOT_FOUND `pointer` is in no live allocation of this library.
 */
CPUDEV_API cpudev_status cpudev_memory_get_info(const void *pointer, cpudev_memory_info query,
                                                size_t size, void *value, size_t *size_ret);

CPUDEV_END_DECLS

#endif
