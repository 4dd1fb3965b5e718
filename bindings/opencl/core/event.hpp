#pragma once

#include "core/queue.hpp"

#include <atomic>

namespace cpudev::opencl {

struct Event {
  using Handle = cl_event;
  using Native = Owned<cpudev_event, cpudev_event_release>;
  using Callback = void(CL_CALLBACK *)(cl_event, cl_int, void *);
  static constexpr cl_int invalid = CL_INVALID_EVENT;

  /// Makes the event of a command that has yet to be submitted.
  Event(Queue &target, cl_command_type command) noexcept : queue(share(target)), type(command) {}
  /// Makes a user event.
  explicit Event(Context &context);

  Context &context() const noexcept { return queue ? queue->context() : *user_context; }
  /// Returns how far the command has come, or the error that ended it.
  cl_int execution_status() const;
  /// Returns the execution status that follows from the `result` of the library's event.
  cl_int final_status(cpudev_status result) const noexcept;
  /// The command must be complete, and its queue profiled.
  cpudev_event_times times() const;

  /// Returns whether the command succeeded. If it did not, cpudev_error_message() says why.
  bool wait() const;
  /// Completes a user event. Fails if its status has been set already.
  void set_user_status(cl_int status);
  /// Has a callback thread call `function` once the event reaches the status `awaited`, or fails.
  void add_callback(cl_int awaited, Callback function, void *user);

  /// A command's event has a queue, and a user event has a context instead.
  Ref<Queue> queue;
  Ref<Context> user_context;
  cl_command_type type;
  Native native;
  /// The time at which the enqueuing call was entered. The library's own times start later.
  cl_ulong queued_ns = 0;
  /// The status that the application gave a user event.
  std::atomic<cl_int> user_status{CL_SUBMITTED};
};

/// Callbacks run on the library's workers when no thread can be started, and must not block there.
inline void require_may_block(bool may_block) {
  require(may_block, CL_INVALID_OPERATION,
          "the process has no thread for callbacks, so they may not block");
}

} // namespace cpudev::opencl
