#include "core/command.hpp"

namespace cpudev::opencl {

Command::Command(Queue &queue, cl_command_type type, cl_event *event_out, bool is_blocking)
    : queue_(queue), event_out_(event_out), is_blocking_(is_blocking) {
  if (event_out != nullptr) {
    const cl_ulong now = queue.is_profiled() ? queue.device->timestamps().device : 0;
    event_ = Ref<Event>::make(queue, type);
    event_->queued_ns = now;
  }
}

Command::Held &Command::held() {
  if (!held_) {
    held_ = make_pooled<Held>();
  }
  return *held_;
}

void Command::hold(Ref<MemoryObject> memory) { held().memory.push_back(std::move(memory)); }

void Command::record(Step::Submit function) {
  step_->submit = std::move(function);
  if (held_) {
    step_->memory.assign(held_->memory.data(), held_->memory.data() + held_->memory.size());
  }
  step_->usm_uses.assign(usm_uses_.data(), usm_uses_.data() + usm_uses_.size());
}

void Command::complete_submission(Event::Native native) {
  if (usm_uses_.size() != 0) {
    queue_.context().usm_users.add(native, usm_uses_);
  }
  if (is_blocking_) {
    check(cpudev_event_wait(native));
    await_callbacks(queue_.context().callbacks);
  } else if (held_) {
    // The callback drops them. As the destructor it would also run if this call failed, and free
    // the memory while the command uses it.
    const cpudev_event_fn on_complete = [](void *held, cpudev_status, const char *) {
      drop_held(held);
    };
    cpudev_event_on_complete(native, on_complete, held_.release(), nullptr);
  }
  if (event_) {
    event_->native = std::move(native);
    *event_out_ = publish(std::move(event_));
  }
}

void Command::submit_launch(cpudev_launch &launch) {
  if (held_) {
    launch.keep_alive = held_.release();
    launch.destroy = drop_held;
  }
  submit(queue_launch, &launch);
}

void Command::submit_replay(Ref<Graph> graph) {
  for (const UsmUse &use : graph->usm_uses) {
    may_use_usm(use.address, use.types);
  }
  const cpudev_graph native = graph->native;
  held().graph = std::move(graph);
  submit(cpudev_queue_replay, native);
}

void Command::submit_nothing() {
  // A marker is cheaper, but without a wait list it waits for all of an out-of-order queue.
  if (queue_.is_in_order() || wait_list_.size() != 0) {
    submit(cpudev_queue_marker);
  } else {
    submit(cpudev_queue_copy, nullptr, nullptr, size_t{0});
  }
}

} // namespace cpudev::opencl
