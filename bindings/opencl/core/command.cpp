#include "command.hpp"

#include "entry.hpp"

namespace cpudev::opencl {
namespace {

void drop_held_buffers(void *held) noexcept { Ref<HeldBuffers>::adopt(held); }

} // namespace

Command::Command(Queue &queue, cl_command_type type, cl_uint wait_count, const cl_event *wait_list,
                 cl_event *event, cl_bool blocking)
    : queue_(queue), event_out_(event), is_blocking_(blocking != CL_FALSE) {
  if (event != nullptr) {
    cl_ulong now = 0;
    if (queue.is_profiled()) {
      check(cpudev_device_get_timestamps(queue.device->native, &now, nullptr));
    }
    event_ = Ref<Event>::make(queue, type);
    event_->queued_ns = now;
  }
  require((wait_list == nullptr) == (wait_count == 0), CL_INVALID_EVENT_WAIT_LIST,
          "event_wait_list must be NULL exactly when num_events_in_wait_list is zero");
  for (cl_uint i = 0; i < wait_count; ++i) {
    Event &awaited = resolve<Event>(wait_list[i], CL_INVALID_EVENT_WAIT_LIST);
    require_same_context(queue, awaited);
    wait_list_.push_back(awaited.native);
  }
  require(!is_blocking_ || cpudev_may_wait() != 0, CL_INVALID_OPERATION,
          "the process has no thread for callbacks, so they may not block");
}

void Command::use(Ref<Buffer> buffer) {
  require_same_context(queue_, *buffer);
  if (!held_) {
    held_ = Ref<HeldBuffers>::make();
  }
  held_->push_back(std::move(buffer));
}

void Command::follow(Event::Native native) {
  if (is_blocking_) {
    check(cpudev_event_wait(native));
    await_callbacks(queue_.context().callbacks);
  } else if (held_) {
    // Not as the destructor, which would free the buffers under the command if this call failed.
    const cpudev_event_fn on_complete = [](void *held, cpudev_status, const char *) {
      drop_held_buffers(held);
    };
    cpudev_event_on_complete(native, on_complete, held_.leak(), nullptr);
  }
  if (event_) {
    event_->native = std::move(native);
    *event_out_ = publish(std::move(event_));
  }
}

void Command::submit_launch(cpudev_launch &launch) {
  if (held_) {
    launch.keep_alive = held_.leak();
    launch.destroy = drop_held_buffers;
  }
  const auto launch_it = [](cpudev_queue queue, auto... arguments) {
    return translate(cpudev_queue_launch(queue, arguments...), CPUDEV_ERROR_INVALID_RANGE,
                     CL_INVALID_GLOBAL_WORK_SIZE);
  };
  submit(launch_it, &launch);
}

void Command::submit_nothing() {
  // A marker is cheaper, but with no wait list it follows all that an out-of-order queue holds.
  if (queue_.is_in_order() || wait_list_.size() != 0) {
    submit(cpudev_queue_marker);
  } else {
    submit(cpudev_queue_copy, nullptr, nullptr, size_t{0});
  }
}

namespace {

void enqueue_marker_after(Queue &queue, cl_uint wait_count, const cl_event *wait_list,
                          cl_event *event) {
  Command(queue, CL_COMMAND_MARKER, wait_count, wait_list, event).submit(cpudev_queue_marker);
}

void enqueue_barrier_after(Queue &queue, cl_uint wait_count, const cl_event *wait_list,
                           cl_event *event) {
  Command(queue, CL_COMMAND_BARRIER, wait_count, wait_list, event).submit(cpudev_queue_barrier);
}

void enqueue_marker(Queue &queue, cl_event *event) {
  require(event != nullptr, CL_INVALID_VALUE, "event is NULL");
  enqueue_marker_after(queue, 0, nullptr, event);
}

void enqueue_barrier(Queue &queue) { enqueue_barrier_after(queue, 0, nullptr, nullptr); }

void enqueue_wait_for_events(Queue &queue, cl_uint count, const cl_event *list) {
  check_event_list(count, list);
  enqueue_barrier_after(queue, count, list, nullptr);
}

} // namespace

void add_command_calls(cl_icd_dispatch &table) noexcept {
  table.clEnqueueMarkerWithWaitList = entry<enqueue_marker_after>;
  table.clEnqueueBarrierWithWaitList = entry<enqueue_barrier_after>;
  table.clEnqueueMarker = entry<enqueue_marker>;
  table.clEnqueueBarrier = entry<enqueue_barrier>;
  table.clEnqueueWaitForEvents = entry<enqueue_wait_for_events>;
}

} // namespace cpudev::opencl
