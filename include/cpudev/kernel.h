/** @file
 * The contract between libcpudev and a kernel. It needs no other header of the library.
 */
#ifndef CPUDEV_KERNEL_H
#define CPUDEV_KERNEL_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/** The alignment of local memory, and of each local argument within it, in bytes. */
#define CPUDEV_LOCAL_ALIGNMENT 128

/** What the library does for a running kernel. */
typedef struct cpudev_kernel_services {
  uint32_t struct_size; /**< Later versions add fields at the end. */
  uint32_t reserved;    /**< Zero. */
  /** Writes `size` bytes of text to standard output, in one piece. */
  void (*print)(const char *text, size_t size);
  /** Gives the reason why the kernel is about to fail, and returns nonzero. */
  int32_t (*fail)(const char *message);
} cpudev_kernel_services;

/** A launch as one call of a kernel sees it. Axes beyond the rank have size 1 and offset 0. */
typedef struct cpudev_kernel_state {
  uint32_t struct_size;       /**< Later versions add fields at the end. */
  uint32_t rank;              /**< The number of axes, 1 to 3. */
  uint64_t global_offset[3];  /**< The id of the first work-item. */
  uint64_t global_size[3];    /**< Work-items in the launch. */
  uint64_t local_size[3];     /**< Work-items in a whole group; edge groups may have fewer. */
  uint64_t group_count[3];    /**< Groups in the launch, partial ones included. */
  uint64_t local_memory_size; /**< Bytes at `local_memory` that precede the local arguments. */
  /** The arguments, at their declared offsets, aligned to 16 bytes or, if there are more than 64
   * bytes of them, to 128. The slot of a local-memory parameter holds its offset from
   * `local_memory`, as a `uint64_t`. */
  const void *arguments;
  /** This call's own scratch, uninitialised. NULL if the launch has none. */
  void *local_memory;
  /** The user data of a function-pointer kernel; otherwise NULL. */
  void *user;
  /** Never NULL. */
  const cpudev_kernel_services *services;
  /** Turns nonzero when the launch is cancelled. Read it atomically. */
  const uint32_t *cancelled;
  void *reserved_pointer; /**< NULL. */
  /** Below the device's compute units, and unique among the launch's running calls. */
  uint32_t worker_index;
  uint32_t reserved; /**< Zero. */
} cpudev_kernel_state;

/** Runs groups `first_group` up to but not including `end_group`, numbered with axis 0 varying
 * fastest. Nonzero fails the launch. */
typedef int32_t (*cpudev_kernel_fn)(const cpudev_kernel_state *state, uint64_t first_group,
                                    uint64_t end_group);

#ifdef __cplusplus
}
#endif

#endif
