#pragma once

#include "buffer.hpp"
#include "event.hpp"
#include "small_list.hpp"

namespace cpudev::opencl {

/// The buffers of a command in flight, which the application may release before it has run.
using HeldBuffers = SmallList<Ref<Buffer>, 8>;

/// One call that enqueues a command: its wait list, its event, and what it keeps alive.
class Command {
public:
  /// Make it first in the call: this is the time at which the command counts as queued.
  Command(Queue &queue, cl_command_type type, cl_uint wait_count, const cl_event *wait_list,
          cl_event *event, cl_bool blocking = CL_FALSE);

  /// Checks that a buffer is of the queue's context, and keeps it until the command is complete.
  void use(Ref<Buffer> buffer);

  /// Calls one of the library's submitting functions, with the queue, `arguments`, the wait list
  /// and the event. Then it waits, if the call is blocking.
  template <class Function, class... Arguments>
  void submit(Function function, Arguments... arguments) {
    Event::Native native;
    const bool needs_event = event_ || held_ || is_blocking_;
    check(function(queue_.native, arguments..., static_cast<std::uint32_t>(wait_list_.size()),
                   wait_list_.data(), needs_event ? native.out() : nullptr));
    if (needs_event) {
      follow(std::move(native));
    }
  }

  /// Submits a launch, which can hold the buffers itself.
  void submit_launch(cpudev_launch &launch);
  /// Submits a command with nothing to do, since the host and the device share their memory.
  void submit_nothing();

  /// Submits one call of `task`.
  template <class Task> void submit_task(Task task) {
    const cpudev_host_fn run = [](void *data) {
      (*static_cast<Task *>(data))();
      return 0;
    };
    const cpudev_destructor_fn destroy = [](void *data) { delete static_cast<Task *>(data); };
    submit(cpudev_queue_call, run, new Task(std::move(task)), destroy);
  }

private:
  void follow(Event::Native native);

  Queue &queue_;
  cl_event *event_out_;
  bool is_blocking_;
  Ref<Event> event_;
  Ref<HeldBuffers> held_;
  SmallList<cpudev_event, 16> wait_list_;
};

} // namespace cpudev::opencl
