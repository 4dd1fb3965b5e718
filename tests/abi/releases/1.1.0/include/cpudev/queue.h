/** @file
 * Queues, which run commands while the caller goes on.
 */
#ifndef CPUDEV_QUEUE_H
#define CPUDEV_QUEUE_H

#include <cpudev/status.h>

CPUDEV_BEGIN_DECLS

/** Options of a queue. */
typedef uint32_t cpudev_queue_flags;

/** Values of #cpudev_queue_flags. */
enum {
  /** Order commands by wait lists and barriers alone. Otherwise each follows the one before. */
  CPUDEV_QUEUE_OUT_OF_ORDER = 1,
  /** Record the times that cpudev_event_get_times() gives. */
  CPUDEV_QUEUE_PROFILING = 2,
  /** Let the queue's host functions wait for other commands; see cpudev_may_wait(). One that waits
   * for a command that follows it never returns. A queue that records ignores this. Since 1.1. */
  CPUDEV_QUEUE_CALLS_MAY_WAIT = 4
};

/** How to make a queue. */
typedef struct cpudev_queue_options {
  uint32_t struct_size;     /**< `sizeof(cpudev_queue_options)`. */
  cpudev_queue_flags flags; /**< Options. */
  /** The most threads that run one command. Zero, or more than the device has, means all. */
  uint32_t max_threads;
  /** The most microseconds that a thread spins for this queue's next piece of work before it
   * sleeps, or #CPUDEV_SPIN_NONE. Zero takes the device's. */
  uint32_t spin_us;
  /** If not null, commands do not run, but are recorded into this graph. */
  cpudev_graph record_into;
} cpudev_queue_options;

/** Makes a queue on a device. With `options` NULL it is in order, without profiling.
 *
 * The caller releases `queue`, which may outlive the device's handle. Several threads may submit to
 * one queue at once.
 *
 * @retval CPUDEV_ERROR_LIMIT_EXCEEDED The spin time is over a second.
 */
CPUDEV_API cpudev_status cpudev_queue_create(cpudev_device device,
                                             const cpudev_queue_options *options,
                                             cpudev_queue *queue);

/** Adds a reference to a queue. */
CPUDEV_API cpudev_status cpudev_queue_retain(cpudev_queue queue);

/** Drops a reference to a queue. It does not wait: commands already submitted still run. */
CPUDEV_API cpudev_status cpudev_queue_release(cpudev_queue queue);

/** Waits for every command submitted so far, as cpudev_event_wait() does for one.
 *
 * @return The status of the first of the queue's commands to fail since the last call of this
 *         function, with its message, or success. The queue stays usable either way.
 * @retval CPUDEV_ERROR_WAIT_FORBIDDEN    See cpudev_may_wait(). Nothing was waited for.
 * @retval CPUDEV_ERROR_INVALID_OPERATION The queue records into a graph.
 */
CPUDEV_API cpudev_status cpudev_queue_finish(cpudev_queue queue);

CPUDEV_END_DECLS

#endif
