#pragma once

#include "api/handles.hpp"
#include "core/command.hpp"

namespace cpudev::opencl {

/// The command of a clEnqueue* call, with the checks that all such calls share. Make it first in
/// the call, because the command counts as queued from then.
class Enqueue : public Command {
public:
  Enqueue(Queue &target, cl_command_type type, cl_uint wait_count, const cl_event *wait_list,
          cl_event *event, cl_bool blocking = CL_FALSE)
      : Command(target, type, event, blocking != CL_FALSE) {
    require((wait_list == nullptr) == (wait_count == 0), CL_INVALID_EVENT_WAIT_LIST,
            "event_wait_list must be NULL exactly when num_events_in_wait_list is zero");
    for (cl_uint i = 0; i < wait_count; ++i) {
      Event &awaited = resolve<Event>(wait_list[i], CL_INVALID_EVENT_WAIT_LIST);
      require_same_context(target, awaited);
      wait_for(awaited);
    }

    require_may_block(blocking == CL_FALSE || cpudev_may_wait() != 0);
  }

  /// Makes the command of a clCommand* call instead, which is stored in `step`.
  Enqueue(Queue &target, Step &step) noexcept : Command(target, step) {}

  /// Checks that a memory object is of the queue's context, and holds it for the command.
  void use(MemoryObject &memory) {
    require_same_context(queue(), memory);
    hold(share(memory));
  }
};

} // namespace cpudev::opencl
