/** @file
 * The one-call way to run a loop on every core.
 */
#ifndef CPUDEV_PARALLEL_FOR_H
#define CPUDEV_PARALLEL_FOR_H

#include <cpudev/status.h>

CPUDEV_BEGIN_DECLS

/** Does items `begin` up to but not including `end`. Nonzero fails the whole loop. */
typedef int32_t (*cpudev_range_fn)(void *user, uint64_t begin, uint64_t end);

/** Runs `fn` over `[0, count)`, each item exactly once, and returns when all are done.
 *
 * The effect is that of `fn(user, 0, count)`, cut into ranges that run in any order and at the same
 * time. The calling thread takes part. A loop too short to gain from more cores stays on that
 * thread; the library finds this out by timing, and needs no hint. `fn` runs in the default IEEE
 * floating-point mode. It may call cpudev_parallel_for() itself, but must not wait for another
 * range of the same loop, which may not have begun.
 *
 * @param device The CPUs to run on.
 * @param count  The number of items. Zero does nothing.
 * @param grain  Every range starts on a multiple of this. Zero lets the library choose.
 * @param fn     The loop's body.
 * @param user   Passed to `fn`.
 * @retval CPUDEV_ERROR_KERNEL_FAILED `fn` returned nonzero or threw. Some items may not have run,
 *         and none is still running.
 * @retval CPUDEV_ERROR_FORKED `fn` forked, and this is the child. The loop goes on in the parent.
 * @retval CPUDEV_ERROR_SYSTEM Linux would not move a thread to the CPUs of a sub-device.
 */
CPUDEV_API cpudev_status cpudev_parallel_for(cpudev_device device, uint64_t count, uint64_t grain,
                                             cpudev_range_fn fn, void *user);

/** Makes a device like `device`, on which no range is longer than `max_range`. Since 1.1.
 *
 * A range cannot be shared once it has begun. The library learns from each launch how finely the
 * next should be cut; this cap is for loops with a few slow items that must be balanced the first
 * time too. It counts a loop's items or a kernel's work-groups, and holds for the device's queues
 * and sub-devices. A range may still be as long as its loop's `grain`, or have the groups that make
 * up a kernel's `vector_items`. A loop that is longer than the cap is offered to other threads
 * however little time it takes.
 *
 * The caller releases `capped`. If `device` has a lower cap, that one holds.
 *
 * @retval CPUDEV_ERROR_INVALID_SIZE `max_range` is zero.
 */
CPUDEV_API cpudev_status cpudev_device_create_with_max_range(cpudev_device device,
                                                             uint64_t max_range,
                                                             cpudev_device *capped);

/** Inside a range function, an index for per-thread scratch; elsewhere 0.
 *
 * It is below the device's compute units, and no other running call of the same loop has it.
 */
CPUDEV_API uint32_t cpudev_worker_index(void);

/** Gives the reason why a range function or host function is about to fail, and returns nonzero.
 *
 * `return cpudev_fail("the matrix is singular");` puts that text, which is copied, in the message
 * of the call or event that fails.
 */
CPUDEV_API int32_t cpudev_fail(const char *message);

CPUDEV_END_DECLS

#endif
