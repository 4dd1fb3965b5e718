/** @file
 * Events: waiting for commands, and learning how they ended.
 */
#ifndef CPUDEV_EVENT_H
#define CPUDEV_EVENT_H

#include <cpudev/status.h>

CPUDEV_BEGIN_DECLS

/** How far a command has come. */
typedef uint32_t cpudev_event_state;

/** Values of #cpudev_event_state, in the order that a command passes through them. */
enum {
  CPUDEV_EVENT_QUEUED = 0,    /**< Waiting for other commands. */
  CPUDEV_EVENT_SUBMITTED = 1, /**< Free to run. A user event starts here. */
  CPUDEV_EVENT_RUNNING = 2,   /**< Running. */
  CPUDEV_EVENT_COMPLETE = 3   /**< Succeeded or failed; its code has stopped. */
};

/** When a command reached each state, in nanoseconds on cpudev_device_get_timestamps()'s clock. */
typedef struct cpudev_event_times {
  uint64_t queued;    /**< The submitting call was entered. */
  uint64_t submitted; /**< All that it waited for was complete. */
  uint64_t started;   /**< Just before its first work-group. */
  uint64_t ended;     /**< Just after its last. */
} cpudev_event_times;

/** Told how a command ended. `message` is empty on success and valid during the call. */
typedef void (*cpudev_event_fn)(void *user, cpudev_status status, const char *message);

/** Adds a reference to an event. */
CPUDEV_API cpudev_status cpudev_event_retain(cpudev_event event);

/** Drops a reference to an event. The command still runs.
 *
 * Dropping the last reference to a user event that was never signalled cancels it.
 */
CPUDEV_API cpudev_status cpudev_event_release(cpudev_event event);

/** Waits for a command, and meanwhile runs it, and those that it waits for, on this thread.
 *
 * Whatever the command's result, on return its code has stopped, and its destructors and the
 * callbacks added before it completed have run.
 *
 * @return The command's status, with its message.
 * @retval CPUDEV_ERROR_WAIT_FORBIDDEN    See cpudev_may_wait(). Nothing was waited for.
 * @retval CPUDEV_ERROR_INVALID_OPERATION The event names a command recorded into a graph.
 */
CPUDEV_API cpudev_status cpudev_event_wait(cpudev_event event);

/** Sleeps until a command is complete or `timeout_ns` have passed. It runs no work and never spins.
 *
 * A timeout of zero only fetches the result, and is allowed where waiting is not.
 *
 * @return The command's status, with its message, or #CPUDEV_ERROR_TIMEOUT.
 * @retval CPUDEV_ERROR_WAIT_FORBIDDEN    See cpudev_may_wait(). Nothing was waited for.
 * @retval CPUDEV_ERROR_INVALID_OPERATION The event names a command recorded into a graph.
 */
CPUDEV_API cpudev_status cpudev_event_wait_for(cpudev_event event, uint64_t timeout_ns);

/** 0 inside a kernel, range function, host function, callback or destructor; 1 elsewhere.
 *
 * A wait there could hold up the very work that it waits for, so it is refused. The exception is a
 * host function on a queue made with #CPUDEV_QUEUE_CALLS_MAY_WAIT.
 */
CPUDEV_API cpudev_bool cpudev_may_wait(void);

/** Stores how far a command has come, without waiting.
 *
 * @retval CPUDEV_ERROR_INVALID_OPERATION The event names a command recorded into a graph.
 */
CPUDEV_API cpudev_status cpudev_event_poll(cpudev_event event, cpudev_event_state *state);

/** Stores the times of a command. They never decrease from one field to the next.
 *
 * @retval CPUDEV_ERROR_INVALID_OPERATION The command is not complete, or its queue was made
 *         without #CPUDEV_QUEUE_PROFILING.
 */
CPUDEV_API cpudev_status cpudev_event_get_times(cpudev_event event, cpudev_event_times *times);

/** Asks a command to stop, without waiting: work-groups that have not begun never run.
 *
 * The command keeps its place in the order, and fails with #CPUDEV_ERROR_CANCELLED when its turn
 * comes or its running groups end. One that is already complete keeps its result. A user event
 * fails at once. A call of a range function or kernel entry that is under way is not interrupted;
 * kernel.h's loops end it at the next group or span.
 *
 * @retval CPUDEV_ERROR_INVALID_OPERATION The event names a command recorded into a graph.
 */
CPUDEV_API cpudev_status cpudev_event_cancel(cpudev_event event);

/** Calls `fn` once when the command is complete, and then `destroy`.
 *
 * Callbacks run in the order added, with no lock held, on the thread that completes the command
 * and before its dependants start. If it is complete already, they run during this call.
 *
 * @retval CPUDEV_ERROR_INVALID_OPERATION The event names a command recorded into a graph.
 */
CPUDEV_API cpudev_status cpudev_event_on_complete(cpudev_event event, cpudev_event_fn fn,
                                                  void *user, cpudev_destructor_fn destroy);

/** Calls `fn` once when the command reaches `state`, and then `destroy`. Since 1.1.
 *
 * With #CPUDEV_EVENT_COMPLETE it is cpudev_event_on_complete(). For an earlier state, `fn` gets
 * #CPUDEV_SUCCESS on the thread that moves the command there, before the command goes on, or during
 * this call if the command is that far already. It gets the command's result instead, on
 * completion, if the command is complete already or will not run: because it has failed, is
 * cancelled or is a user event.
 *
 * @retval CPUDEV_ERROR_INVALID_VALUE     `state` is #CPUDEV_EVENT_QUEUED, or is not a state.
 * @retval CPUDEV_ERROR_INVALID_OPERATION The event names a command recorded into a graph.
 */
CPUDEV_API cpudev_status cpudev_event_on_state(cpudev_event event, cpudev_event_state state,
                                               cpudev_event_fn fn, void *user,
                                               cpudev_destructor_fn destroy);

/** Makes an event that completes when cpudev_user_event_signal() says so.
 *
 * The caller releases `event`. Releasing it unsignalled cancels it, and so fails its dependants.
 */
CPUDEV_API cpudev_status cpudev_user_event_create(cpudev_event *event);

/** Completes a user event with `status`. `message`, which may be NULL, explains a failure.
 *
 * @retval CPUDEV_ERROR_INVALID_OPERATION It is not a user event, or is complete already.
 * @retval CPUDEV_ERROR_INVALID_VALUE     `status` is reserved for a wait that gave up:
 *         #CPUDEV_ERROR_TIMEOUT or #CPUDEV_ERROR_WAIT_FORBIDDEN.
 */
CPUDEV_API cpudev_status cpudev_user_event_signal(cpudev_event event, cpudev_status status,
                                                  const char *message);

CPUDEV_END_DECLS

#endif
