#include "queue/command.hpp"

#include "os/cache_line.hpp"
#include "os/clock.hpp"
#include "queue/command_trace.hpp"
#include "queue/event.hpp"
#include "queue/queue.hpp"
#include "scheduler/helpers.hpp"
#include "scheduler/watchdog.hpp"

#include <cassert>

namespace cpudev::queue {
namespace {

/// Marks a list that takes no more entries.
template <class Node> Node *closed() noexcept {
  alignas(Node) static constinit std::byte sentinel{};
  return reinterpret_cast<Node *>(&sentinel);
}

/// Returns false if the list is closed.
template <class Node> bool push(std::atomic<Node *> &list, Node &node, Node *Node::*next) noexcept {
  Node *first = list.load(std::memory_order_acquire);
  do {
    if (first == closed<Node>()) {
      return false;
    }
    node.*next = first;
  } while (!list.compare_exchange_weak(first, &node, std::memory_order_acq_rel,
                                       std::memory_order_acquire));
  return true;
}

/// Closes a list, and returns its entries oldest first. Only the first caller gets any.
template <class Node> Node *close(std::atomic<Node *> &list, Node *Node::*next) noexcept {
  Node *oldest = nullptr;
  Node *node = list.exchange(closed<Node>(), std::memory_order_acq_rel);
  while (node != nullptr && node != closed<Node>()) {
    oldest = std::exchange(node, std::exchange(node->*next, oldest));
  }
  return oldest;
}

[[gnu::cold]] void pass_failure(const Outcome &failure, const Edge &edge) noexcept {
  Command &successor = *edge.successor;
  if (edge.link == Link::order || successor.is_decided.exchange(true)) {
    return;
  }
  // Down a long chain, the message keeps naming the first cause and does not grow.
  const bool keep = edge.link == Link::replay || failure.status() == CPUDEV_ERROR_DEPENDENCY_FAILED;
  successor.outcome =
      keep ? failure
           : Outcome::failure(CPUDEV_ERROR_DEPENDENCY_FAILED,
                              "a command that this one waited for failed: ", failure.message());
}

void pass_on(const Command &predecessor, const Outcome &result, const Edge &edge) noexcept {
  if (result.failed()) {
    pass_failure(result, edge);
  }
  if (scheduler::trace::is_on) [[unlikely]] {
    trace_dependency(predecessor, edge);
  }
}

/// Returns whether the predecessor has still to complete.
bool attach(Edge &edge) noexcept {
  const Ref<Command> predecessor = std::move(edge.pinned);
  if (predecessor->epoch == os::process_epoch() &&
      push(predecessor->successors, edge, &Edge::next_successor)) {
    return true;
  }
  pass_on(*predecessor, predecessor->result(), edge);
  return false;
}

Command &event_of(Command &command) noexcept {
  return command.replay != nullptr ? *command.replay : command;
}

std::atomic<Callback *> &callbacks_at(Command &command, cpudev_event_state state) noexcept {
  return command.callbacks[state - CPUDEV_EVENT_SUBMITTED];
}

void call(const Callback &callback, const Outcome &result) noexcept {
  notify_user(callback.fn, callback.user.get(), result.status(), result.message());
}

/// Returns false in the child of a callback that forked: the command goes on only in the parent.
[[gnu::noinline]] bool call_each(Callback *next, Command &command, const Outcome &result) noexcept {
  tsan::acquire(&command.callbacks);
  while (next != nullptr) {
    const std::unique_ptr<Callback> callback(std::exchange(next, next->next));
    call(*callback, result);
    if (command.is_lost_to_fork()) {
      return false;
    }
  }
  return true;
}

/// Calls the callbacks of one state, and returns as call_each() does.
[[gnu::always_inline]] inline bool notify(Command &command, cpudev_event_state state,
                                          const Outcome &result) noexcept {
  std::atomic<Callback *> &list = callbacks_at(command, state);
  Callback *first = list.load(std::memory_order_relaxed) != closed<Callback>()
                        ? close(list, &Callback::next)
                        : nullptr;
  return first == nullptr || call_each(first, command, result);
}

/// Moves a command's event to a later state. Returns whether the callbacks for that state are due.
/// They are not if another part of the replay reached it first, or if the command will not run:
/// those callbacks get its result at completion.
bool advance(Command &command, cpudev_event_state state,
             std::uint64_t cpudev_event_times::*time) noexcept {
  Command &event = event_of(command);
  if (event.state.load(std::memory_order_relaxed) >= state) {
    return false;
  }
  if (event.is_profiled) {
    event.times.*time = os::now_ns();
  }
  event.state.store(state, std::memory_order_relaxed);
  return !command.outcome.failed() && !scheduler::is_set(&event.cancelled);
}

/// Removes `count` blockers. Returns whether the command became ready.
bool unblock(Command &command, std::uint32_t count) noexcept {
  tsan::release(&command.blockers);
  if (command.blockers.fetch_sub(count, std::memory_order_acq_rel) != count) {
    return false;
  }
  tsan::acquire(&command.blockers);
  return true;
}

/// Runs the work unless the command has failed already, and leaves the result in it.
void perform(Command &command, ThreadState &thread) noexcept {
  Command &event = event_of(command);
  if (advance(command, CPUDEV_EVENT_RUNNING, &cpudev_event_times::started) &&
      !notify(event, CPUDEV_EVENT_RUNNING, command.outcome)) [[unlikely]] {
    return;
  }
  if (!command.outcome.failed() && !scheduler::is_set(&event.cancelled)) {
    command.outcome = run(command.work, {event.queue->team(), thread.placement, &event.cancelled,
                                         &command.completion, true});
  }
  if (command.is_profiled) {
    command.times.ended = os::now_ns();
  }
  if (!command.outcome.failed() && scheduler::is_set(&event.cancelled)) [[unlikely]] {
    command.outcome = cancellation();
  }
}

/// Releases all that the work used, which runs the user's destructors.
// NOLINTNEXTLINE(bugprone-exception-escape): making a Nothing cannot fail
void retire(Command &command, ThreadState &thread, bool is_in_chain) noexcept {
  auto *launch = std::get_if<program::Launch>(&command.work);
  if (launch != nullptr && is_in_chain && !launch->kernel().user.has_destructor()) {
    thread.kernels.add(launch->take_kernel());
  } else {
    thread.kernels.flush();
  }
  command.work.emplace<Nothing>();
  if (command.queue) {
    if (command.outcome.failed()) {
      command.queue->note_failure(command.outcome);
    }
    command.queue->note_advance(command.weight);
    thread.queues.add(std::move(command.queue));
  } else if (command.replay != nullptr) {
    command.replay->queue->note_advance(0);
  }
}

const void *source_of(Command &command) noexcept {
  // A host function that may block can depend on any other command, even one of its own queue, so
  // it is a source by itself.
  const auto *host_call = std::get_if<HostCall>(&command.work);
  const bool may_wait = host_call != nullptr && host_call->may_wait;
  return may_wait ? static_cast<void *>(&command) : event_of(command).queue.get();
}

void post(Command &command) noexcept {
  command.source = source_of(command);
  scheduler::post(command);
}

} // namespace

ThreadState::ThreadState(scheduler::Placement &thread_placement) noexcept
    : placement(thread_placement) {}
ThreadState::~ThreadState() = default;

Command::Command() noexcept : Task(run_task) {}

Command::~Command() {
  // One by one: a wait list can be longer than the stack is deep.
  for (Ref<Edge> edge = std::move(first_edge.next_predecessor); edge;) {
    edge = std::move(edge->next_predecessor);
  }
}

void Command::follow(Ref<Command> &&predecessor, Link link) {
  Edge *edge = &first_edge;
  if (first_edge.successor != nullptr) {
    Ref<Edge> added = Ref<Edge>::make();
    edge = added.get();
    edge->next_predecessor = std::exchange(first_edge.next_predecessor, std::move(added));
  }
  edge->successor = this;
  edge->predecessor = weak_ref(*predecessor);
  edge->pinned = std::move(predecessor);
  edge->link = link;
  blockers.store(blockers.load(std::memory_order_relaxed) + 1, std::memory_order_relaxed);
}

Outcome Command::result() const noexcept {
  if (!is_complete()) {
    return lost_to_fork();
  }
  tsan::acquire(&state);
  return outcome;
}

void Command::on_last_handle() noexcept {
  if (role == Role::user_event && !is_complete()) {
    try_signal(*this, Outcome::failure(CPUDEV_ERROR_CANCELLED,
                                       "a user event was released without being signalled"));
  }
}

void start(Ref<Command> owner) noexcept {
  Command &command = *owner.leak();
  tsan::release(&command.blockers);
  std::uint32_t cleared = 1;
  for (Edge *edge = command.first_predecessor(); edge != nullptr;
       edge = edge->next_predecessor.get()) {
    cleared += attach(*edge) ? 0 : 1;
  }
  if (!unblock(command, cleared)) {
    return;
  }
  mark_submitted(command);
  if (std::holds_alternative<Nothing>(command.work)) {
    scheduler::Placement placement;
    ThreadState thread(placement);
    execute(command, thread, {});
  } else {
    post(command);
  }
}

Command *execute(Command &command, ThreadState &thread, Continuation continuation) noexcept {
  // In a stream, the next command is still in the cache of the core that submitted it.
  const Edge *next = command.successors.load(std::memory_order_acquire);
  if (next != nullptr) {
    os::prefetch_to_write(&Pool<Command>::slot_of(next->successor));
  }
  if (scheduler::trace::is_on) [[unlikely]] {
    const std::uint64_t begin = os::rough_ns();
    perform(command, thread);
    trace_command(command, begin);
  } else {
    perform(command, thread);
  }
  // User code that forks returns twice, but the command goes on only in the parent.
  if (command.is_lost_to_fork()) [[unlikely]] {
    return nullptr;
  }
  retire(command, thread, next != nullptr);
  return complete(command, continuation);
}

Command *complete(Command &command, Continuation continuation) noexcept {
  const Ref<Command> in_flight = Ref<Command>::adopt(&command);
  const Outcome &result = command.outcome;
  assert(!command.is_complete() && command.list.load() == nullptr);

  tsan::release(&command.state);
  command.state.store(CPUDEV_EVENT_COMPLETE, std::memory_order_release);

  for (const auto state : {CPUDEV_EVENT_SUBMITTED, CPUDEV_EVENT_RUNNING, CPUDEV_EVENT_COMPLETE}) {
    if (!notify(command, state, result)) {
      return nullptr;
    }
  }
  tsan::release(&command.state);
  command.completion.signal();

  Command *kept = nullptr;
  for (Edge *next = close(command.successors, &Edge::next_successor); next != nullptr;) {
    // The edge may be gone as soon as its owner is unblocked.
    const Edge &edge = *std::exchange(next, next->next_successor);
    Command &successor = *edge.successor;
    pass_on(command, result, edge);
    if (!unblock(successor, 1)) {
      continue;
    }
    if (advance(successor, CPUDEV_EVENT_SUBMITTED, &cpudev_event_times::submitted) &&
        !notify(event_of(successor), CPUDEV_EVENT_SUBMITTED, successor.outcome)) [[unlikely]] {
      return nullptr;
    }
    if (kept == nullptr && (continuation.any || continuation.only == weak_ref(successor))) {
      kept = &successor;
    } else {
      post(successor);
    }
  }
  return kept;
}

void mark_submitted(Command &command) noexcept {
  if (advance(command, CPUDEV_EVENT_SUBMITTED, &cpudev_event_times::submitted)) {
    callbacks_at(event_of(command), CPUDEV_EVENT_SUBMITTED)
        .store(closed<Callback>(), std::memory_order_relaxed);
  }
}

void add_callback(Command &command, cpudev_event_state state, cpudev_event_fn fn, UserData user) {
  auto callback = std::make_unique<Callback>(Callback{fn, std::move(user)});
  tsan::release(&command.callbacks);
  if (!command.has_result() && push(callbacks_at(command, state), *callback, &Callback::next)) {
    std::ignore = callback.release();
  } else {
    call(*callback, command.has_result() ? command.result() : Outcome());
  }
}

std::uint32_t Command::run_task(scheduler::Task &task, scheduler::Placement &placement) noexcept {
  // The thread follows a chain of commands, but yields to other queues at intervals.
  constexpr std::uint32_t commands_per_turn = 16;
  ThreadState thread(placement);
  auto *command = static_cast<Command *>(&task);
  const std::uint32_t spin_ns = command->spin_ns;
  // An extra thread serves one source only, and the watchdog relies on that.
  const void *only_source = scheduler::this_helper_id() == 0 ? command->source : nullptr;
  for (std::uint32_t count = 1; command != nullptr; ++count) {
    const bool gives_way =
        (count % commands_per_turn == 0 || scheduler::watchdog::wants_heartbeat()) &&
        scheduler::tasks_are_listed();
    command = execute(*command, thread, {.any = !gives_way});
    if (only_source != nullptr && command != nullptr && source_of(*command) != only_source) {
      post(*std::exchange(command, nullptr));
    }
  }
  return spin_ns;
}

} // namespace cpudev::queue
