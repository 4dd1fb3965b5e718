#include "queue/event.hpp"

#include "queue/command_trace.hpp"
#include "queue/queue.hpp"
#include "scheduler/helpers.hpp"

namespace cpudev::queue {

Outcome cancellation() noexcept {
  return Outcome::failure(CPUDEV_ERROR_CANCELLED, "the command was cancelled");
}

Outcome lost_to_fork() noexcept {
  return Outcome::failure(
      CPUDEV_ERROR_FORKED,
      "the command was in flight when this process was forked; it runs only in the parent");
}

Ref<Command> resolve_live_event(std::uint64_t id) {
  Ref<Command> command = resolve<Command>(id);
  if (command->role == Command::Role::recorded) [[unlikely]] {
    fail(CPUDEV_ERROR_INVALID_OPERATION,
         "the event names a command recorded into a graph; only that graph's wait lists take it");
  }
  return command;
}

Ref<Command> make_user_event() {
  Ref<Command> event = Ref<Command>::make();
  event->role = Command::Role::user_event;
  mark_submitted(*event);
  return event;
}

bool try_signal(Command &event, Outcome outcome) noexcept {
  if (event.is_lost_to_fork() || event.is_decided.exchange(true)) {
    return false;
  }
  event.outcome = std::move(outcome);
  if (scheduler::trace::is_on) {
    trace_command(event, os::rough_ns());
  }
  complete(*Ref<Command>::share(event).leak(), {});
  scheduler::run_unattended_tasks();
  return true;
}

void signal(Command &event, cpudev_status status, const char *message) {
  if (event.role != Command::Role::user_event) {
    fail(CPUDEV_ERROR_INVALID_OPERATION,
         "the event belongs to a command; only a user event can be signalled");
  }
  if (status == CPUDEV_ERROR_TIMEOUT || status == CPUDEV_ERROR_WAIT_FORBIDDEN) {
    fail(CPUDEV_ERROR_INVALID_VALUE, "an event cannot end with status ", status,
         ", by which a wait says that it gave up");
  }
  const char *reason = message != nullptr ? message : "a user event was signalled with a failure";
  if (!try_signal(event, status == CPUDEV_SUCCESS ? Outcome() : Outcome::failure(status, reason))) {
    fail(CPUDEV_ERROR_INVALID_OPERATION, "the user event is complete already");
  }
}

void cancel(Command &command) noexcept {
  if (command.role == Command::Role::user_event) {
    try_signal(command, cancellation());
  } else {
    __atomic_store_n(&command.cancelled, 1, __ATOMIC_SEQ_CST);
  }
}

cpudev_event_state state_of(const Command &command) noexcept {
  const cpudev_event_state state = command.state.load(std::memory_order_acquire);
  if (state == CPUDEV_EVENT_COMPLETE) {
    tsan::acquire(&command.state);
  }
  return command.is_lost_to_fork() ? cpudev_event_state{CPUDEV_EVENT_COMPLETE} : state;
}

cpudev_event_times times_of(const Command &command) {
  if (!command.is_profiled) {
    fail(CPUDEV_ERROR_INVALID_OPERATION,
         "the event has no times: only queues made with CPUDEV_QUEUE_PROFILING record them");
  }
  if (!command.is_complete()) {
    fail(CPUDEV_ERROR_INVALID_OPERATION, "the event has no times yet: its command is not complete");
  }
  return command.times;
}

} // namespace cpudev::queue
