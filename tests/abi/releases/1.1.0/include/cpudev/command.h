/** @file
 * The commands that a queue takes.
 *
 * Each call checks its arguments, copies them and returns without waiting for the command. All end
 * in the same three parameters. The command starts once the `wait_count` events in `wait_list`,
 * from any queues, are complete; if one of them failed, it fails with
 * #CPUDEV_ERROR_DEPENDENCY_FAILED without running. `event`, unless NULL, receives the command's
 * event, which the caller releases.
 *
 * A queue's own order, and its barriers, only say when a command runs: failure passes along wait
 * lists alone. Commands should not block until other commands have run; see cpudev_may_wait().
 *
 * A call's status says only whether the command was accepted; how it ended is on its event. A queue
 * that records into a graph returns #CPUDEV_ERROR_INVALID_OPERATION once the graph is finalized,
 * or for an event from outside that graph. Other queues return it for a recorded event.
 */
#ifndef CPUDEV_COMMAND_H
#define CPUDEV_COMMAND_H

#include <cpudev/launch.h>
#include <cpudev/parallel_for.h>
#include <cpudev/status.h>
#include <cpudev/transfer.h>

CPUDEV_BEGIN_DECLS

/** Submits a kernel launch. It is checked as cpudev_device_launch() checks one. */
CPUDEV_API cpudev_status cpudev_queue_launch(cpudev_queue queue, const cpudev_launch *launch,
                                             uint32_t wait_count, const cpudev_event *wait_list,
                                             cpudev_event *event);

/** Submits a loop, as cpudev_parallel_for() runs one. `destroy` is called on `user` afterwards. */
CPUDEV_API cpudev_status cpudev_queue_parallel_for(cpudev_queue queue, uint64_t count,
                                                   uint64_t grain, cpudev_range_fn fn, void *user,
                                                   cpudev_destructor_fn destroy,
                                                   uint32_t wait_count,
                                                   const cpudev_event *wait_list,
                                                   cpudev_event *event);

/** The body of a host-function command. Nonzero fails the command; cpudev_fail() says why. */
typedef int32_t (*cpudev_host_fn)(void *user);

/** Submits one call of `fn`, on any thread. `destroy` is called on `user` afterwards. */
CPUDEV_API cpudev_status cpudev_queue_call(cpudev_queue queue, cpudev_host_fn fn, void *user,
                                           cpudev_destructor_fn destroy, uint32_t wait_count,
                                           const cpudev_event *wait_list, cpudev_event *event);

/** Submits a command that does nothing, to join events into one.
 *
 * With an empty wait list it follows every earlier command of the queue.
 */
CPUDEV_API cpudev_status cpudev_queue_marker(cpudev_queue queue, uint32_t wait_count,
                                             const cpudev_event *wait_list, cpudev_event *event);

/** Submits a marker that every later command of the queue follows. */
CPUDEV_API cpudev_status cpudev_queue_barrier(cpudev_queue queue, uint32_t wait_count,
                                              const cpudev_event *wait_list, cpudev_event *event);

CPUDEV_END_DECLS

#endif
