#pragma once

#include "queue.hpp"

namespace cpudev::opencl {

struct Event {
  using Handle = cl_event;
  using Native = Owned<cpudev_event, cpudev_event_release>;
  static constexpr cl_int invalid = CL_INVALID_EVENT;

  /// The event of a command that has yet to be submitted.
  Event(Queue &target, cl_command_type command) noexcept : queue(target), type(command) {}
  /// A user event.
  explicit Event(Context &context);

  Context &context() const noexcept { return queue ? queue->context() : *user_context; }
  /// How far the command has come, or the error that ended it.
  cl_int execution_status() const;
  /// The execution status of the event, once the library's has completed with `result`.
  cl_int final_status(cpudev_status result) const noexcept;

  /// A command's event has the one, and a user event the other.
  Ref<Queue> queue;
  Ref<Context> user_context;
  cl_command_type type;
  Native native;
  /// When the enqueuing call was entered, which is before the library's call was.
  cl_ulong queued_ns = 0;
  /// What the application set, for a user event.
  std::atomic<cl_int> user_status{CL_SUBMITTED};
};

/// Checks a list of events to wait for, which must share a context, and returns the first.
Event &check_event_list(cl_uint count, const cl_event *list);

} // namespace cpudev::opencl
