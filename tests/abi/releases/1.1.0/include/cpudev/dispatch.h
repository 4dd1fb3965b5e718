/** @file
 * What the typed launchers of `cpudev-cc --emit-header` share. It is all inline. Since 1.1.
 */
#ifndef CPUDEV_DISPATCH_H
#define CPUDEV_DISPATCH_H

#include <cpudev/cpudev.h>

#include <stdbool.h>
#include <string.h>

CPUDEV_BEGIN_DECLS

/** Where a typed launcher runs its kernel, and on which work-items. Leave unused fields zero.
 * The library never sees this struct, so it has no `struct_size`. It may grow at the end. */
typedef struct cpudev_dispatch {
  cpudev_device device;      /**< Runs the kernel while the caller waits, if there is no `queue`. */
  cpudev_program program;    /**< Has the kernel. */
  uint64_t global_size[3];   /**< As in #cpudev_launch. */
  uint64_t local_size[3];    /**< As in #cpudev_launch. */
  uint64_t global_offset[3]; /**< As in #cpudev_launch. */
  /** Zero counts the axes up to the last size that is not zero. Set it if that size may be zero. */
  uint32_t rank;
  cpudev_launch_flags flags;     /**< Options. */
  cpudev_queue queue;            /**< If not null, the launch is submitted to it. */
  uint32_t reserved;             /**< Zero. */
  uint32_t wait_count;           /**< As in cpudev_queue_launch(). */
  const cpudev_event *wait_list; /**< As in cpudev_queue_launch(). */
  cpudev_event *event;           /**< As in cpudev_queue_launch(). */
} cpudev_dispatch;

/** Launches the kernel called `name`, with `count` arguments. */
static inline cpudev_status cpudev_dispatch_kernel(const cpudev_dispatch *where, const char *name,
                                                   const cpudev_argument *arguments,
                                                   uint32_t count) {
  cpudev_launch launch;
  memset(&launch, 0, sizeof launch);
  cpudev_status status = cpudev_program_get_kernel(where->program, name, &launch.kernel);
  if (status != CPUDEV_SUCCESS) {
    return status;
  }
  launch.struct_size = sizeof launch;
  for (uint32_t axis = 0; axis < 3; ++axis) {
    launch.global_size[axis] = where->global_size[axis];
    launch.local_size[axis] = where->local_size[axis];
    launch.global_offset[axis] = where->global_offset[axis];
    launch.rank = where->global_size[axis] != 0 ? axis + 1 : launch.rank;
  }
  launch.rank = where->rank != 0 ? where->rank : launch.rank;
  launch.arguments = arguments;
  launch.argument_count = count;
  launch.flags = where->flags;
  status = where->queue.id == 0 ? cpudev_device_launch(where->device, &launch)
                                : cpudev_queue_launch(where->queue, &launch, where->wait_count,
                                                      where->wait_list, where->event);
  cpudev_kernel_release(launch.kernel);
  return status;
}

/** @cond */
/* The headers that earlier releases wrote use these, so they stay. */
#ifdef __cplusplus
#define CPUDEV_FILE_SCOPE_ ::
#define CPUDEV_ASSERT_LAYOUT_(facts) static_assert(facts, "the kernel has another layout")
#else
#define CPUDEV_FILE_SCOPE_
#define CPUDEV_ASSERT_LAYOUT_(facts)                                                               \
  __extension__ _Static_assert(facts, "the kernel has another layout")
#endif
/** @endcond */

CPUDEV_END_DECLS

#endif
