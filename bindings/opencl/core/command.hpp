#pragma once

#include "core/event.hpp"
#include "core/graph.hpp"
#include "core/memory_object.hpp"
#include "core/small_list.hpp"

namespace cpudev::opencl {

/// cpudev_queue_launch(), with OpenCL's error for a range that is too large.
inline constexpr auto queue_launch = [](cpudev_queue queue, auto... arguments) {
  return translate(cpudev_queue_launch(queue, arguments...), CPUDEV_ERROR_INVALID_RANGE,
                   CL_INVALID_GLOBAL_WORK_SIZE);
};

/// A command that is being put together: its wait list, its event, and what it keeps alive. One
/// call of a submitting function, here or in core/transfer.hpp or core/launch.hpp, completes it.
class Command {
public:
  /// The command counts as queued from this moment. Unless `event_out` is null, it receives the
  /// event's handle on submission.
  Command(Queue &queue, cl_command_type type, cl_event *event_out, bool is_blocking);
  /// The command is stored in `step` and not submitted. It must end in submit_or_record().
  Command(Queue &queue, Step &step) noexcept : queue_(queue), step_(&step) {}

  Queue &queue() const noexcept { return queue_; }
  /// Returns null unless the command is being recorded.
  Step *step() const noexcept { return step_; }

  void wait_for(const Event &event) { wait_list_.push_back(event.native); }
  /// Keeps a memory object alive until the command is complete, though the application releases it.
  void hold(Ref<MemoryObject> memory);
  /// Makes a blocking free of the USM that holds `address`, or is of the `types`, wait for this.
  void may_use_usm(const void *address, UsmTypes types = 0) {
    if (tracks_usm()) {
      usm_uses_.push_back({address, types});
    }
  }
  /// A recorded command may run after the context has got its first USM.
  bool tracks_usm() const noexcept { return !queue_.context().usm.is_empty() || step_ != nullptr; }

  /// Calls one of the library's submitting functions, with the queue, `arguments`, the wait list
  /// and the event. Then it waits, if the call is blocking.
  template <class Function, class... Arguments>
  void submit(const Function &function, Arguments... arguments) {
    Event::Native native;
    const bool needs_event = event_ || held_ || is_blocking_ || usm_uses_.size() != 0;
    check(function(queue_.native, arguments..., static_cast<std::uint32_t>(wait_list_.size()),
                   wait_list_.data(), needs_event ? native.out() : nullptr));
    if (needs_event) {
      complete_submission(std::move(native));
    }
  }

  /// As submit(), for a function that holds a copy of all its arguments, and so can be recorded.
  template <class Function> void submit_or_record(Function function) {
    if (step_ != nullptr) [[unlikely]] {
      record(std::move(function));
    } else {
      submit(function);
    }
  }

  void submit_marker() { submit(cpudev_queue_marker); }
  void submit_barrier() { submit_or_record(cpudev_queue_barrier); }
  /// Submits a launch, which keeps the memory objects alive without needing an event.
  void submit_launch(cpudev_launch &launch);
  /// Submits a replay, which keeps the graph and its memory objects alive.
  void submit_replay(Ref<Graph> graph);
  /// Submits a command that only takes its place in the queue's order.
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
  struct Held {
    SmallList<Ref<MemoryObject>, 8> memory;
    Ref<Graph> graph;
  };

  static void drop_held(void *held) noexcept { ReturnToPool<Held>()(static_cast<Held *>(held)); }
  Held &held();
  void complete_submission(Event::Native native);
  void record(Step::Submit function);

  Queue &queue_;
  Step *step_ = nullptr;
  cl_event *event_out_ = nullptr;
  bool is_blocking_ = false;
  Ref<Event> event_;
  Pooled<Held> held_;
  SmallList<cpudev_event, 16> wait_list_;
  UsmUsers::Uses usm_uses_;
};

} // namespace cpudev::opencl
