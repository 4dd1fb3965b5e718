/** @file
 * Describing a kernel launch, and running one without a queue.
 */
#ifndef CPUDEV_LAUNCH_H
#define CPUDEV_LAUNCH_H

#include <cpudev/status.h>

CPUDEV_BEGIN_DECLS

/** One argument of a launch: the bytes of its value. For a pointer, those of the pointer itself
 * or, since 1.1, of a #cpudev_extent. */
typedef struct cpudev_argument {
  const void *value; /**< Where the value is. NULL for a local-memory parameter. */
  size_t size;       /**< Its size. For a local-memory parameter, the bytes that a group gets. */
} cpudev_argument;

/** Initialises a #cpudev_argument from a variable, whose type must be the parameter's. */
#define CPUDEV_ARGUMENT(variable) {&(variable), sizeof(variable)}

/** Initialises a #cpudev_argument that gives each group `bytes` of local memory. */
#define CPUDEV_LOCAL_ARGUMENT(bytes) {NULL, (bytes)}

/** Options of one launch. */
typedef uint32_t cpudev_launch_flags;

/** Values of #cpudev_launch_flags. */
enum {
  /** Treat subnormal inputs and results as zero, where the CPU can. */
  CPUDEV_LAUNCH_FLUSH_TO_ZERO = 1,
  /** No group may be partial: `local_size`, whether given or chosen, divides `global_size`. */
  CPUDEV_LAUNCH_WHOLE_GROUPS = 2
};

/** A kernel, its arguments and the work-items to run. Axis 0 varies fastest.
 *
 * Axes beyond the rank are ignored. Give the arguments either one by one or packed; both are copied
 * before the call returns.
 */
typedef struct cpudev_launch {
  uint32_t struct_size; /**< `sizeof(cpudev_launch)`. */
  uint32_t rank;        /**< The number of axes, 1 to 3. Zero means 1. */
  cpudev_kernel kernel; /**< What to run. */
  /** Work-items on each axis. A zero makes the launch empty. */
  uint64_t global_size[3];
  /** The id of the first work-item on each axis. */
  uint64_t global_offset[3];
  /** Work-items of one group on each axis. It need not divide `global_size`: the groups at the far
   * edge are then partial. All zero takes the kernel's required size, or else the library's choice.
   */
  uint64_t local_size[3];
  /** Bytes of local memory that a group gets beyond those that the kernel declares. */
  uint64_t local_memory_size;
  /** One argument for each parameter, in order. */
  const cpudev_argument *arguments;
  /** Instead of `arguments`: all of them, at the offsets that the kernel declares. The slot of a
   * local-memory parameter holds its size in bytes, as a `uint64_t`. */
  const void *packed_arguments;
  uint32_t argument_count;   /**< Entries in `arguments`. */
  uint32_t packed_size;      /**< Bytes in `packed_arguments`. */
  cpudev_launch_flags flags; /**< Options. */
  uint32_t reserved;         /**< Zero. */
  /** Anything that must outlive the launch, such as the owner of its buffers. */
  void *keep_alive;
  /** Called on `keep_alive` once the kernel has stopped, or the launch is rejected. May be NULL. */
  cpudev_destructor_fn destroy;
} cpudev_launch;

/** Runs a kernel and returns when it is done. The calling thread takes part.
 *
 * This is to kernels what cpudev_parallel_for() is to loops, and it too may be nested.
 *
 * @retval CPUDEV_ERROR_INVALID_RANGE      The rank is above 3, or ids or the item count overflow.
 * @retval CPUDEV_ERROR_INVALID_GROUP_SIZE `local_size` is partly zero, is not the required size, or
 *                                         breaks #CPUDEV_LAUNCH_WHOLE_GROUPS.
 * @retval CPUDEV_ERROR_INVALID_ARGUMENTS  The number or a size differs from the parameters'.
 * @retval CPUDEV_ERROR_LIMIT_EXCEEDED     The group or its local memory is too large.
 * @retval CPUDEV_ERROR_KERNEL_FAILED      The kernel returned nonzero or threw.
 * @retval CPUDEV_ERROR_SYSTEM Linux would not move a thread to the CPUs of a sub-device.
 */
CPUDEV_API cpudev_status cpudev_device_launch(cpudev_device device, const cpudev_launch *launch);

CPUDEV_END_DECLS

#endif
