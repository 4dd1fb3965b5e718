#pragma once

#include "os/fork.hpp"
#include "queue/thread_state.hpp"
#include "queue/work.hpp"
#include "scheduler/task.hpp"
#include "scheduler/trace.hpp"

#include <cpudev/event.h>

#include <concepts>

namespace cpudev::queue {

struct Command;

/// What happens to a command when one that it follows fails.
enum class Link : std::uint8_t {
  /// Nothing: the edge only orders the two.
  order,
  /// It fails too, with CPUDEV_ERROR_DEPENDENCY_FAILED.
  wait_list,
  /// It fails with the same status, since both are parts of one replay.
  replay,
};

/// Says that one command follows another. It belongs to the later one.
struct Edge {
  Command *successor = nullptr;
  /// In the predecessor's list.
  Edge *next_successor = nullptr;
  /// In the successor's list, which waiters walk to find what they may run.
  Ref<Edge> next_predecessor;
  /// Weak, or each command of a queue would keep all before it alive.
  WeakRef<Command> predecessor;
  /// Keeps the predecessor's result until the edge is attached.
  Ref<Command> pinned;
  Link link = Link::order;
};

struct Callback {
  cpudev_event_fn fn;
  UserData user;
  Callback *next = nullptr;
};

/// A command, which is also its event. It holds a reference to itself from start() until it has
/// completed.
struct Command : scheduler::Task {
  static constexpr Kind kind = Kind::event;

  enum class Role : std::uint8_t {
    ordinary,
    user_event,
    /// Stands for a command recorded into a graph, and never runs.
    recorded,
  };

  /// `make_work` returns the Work, so that it is built in place.
  template <std::invocable MakeWork>
  explicit Command(MakeWork &&make_work) : Task(run_task), work(make_work()) {}
  Command() noexcept;
  Command(const Command &) = delete;
  Command &operator=(const Command &) = delete;
  ~Command();

  /// Makes this command follow another. Call it before start(). If it throws, it has taken nothing.
  void follow(Ref<Command> &&predecessor, Link link);

  Edge *first_predecessor() noexcept {
    return first_edge.successor != nullptr ? &first_edge : nullptr;
  }

  bool is_complete() const noexcept {
    return state.load(std::memory_order_acquire) == CPUDEV_EVENT_COMPLETE;
  }

  /// It was in flight in the process that this one was forked from, and will never complete here.
  bool is_lost_to_fork() const noexcept {
    return epoch != os::process_epoch() && !completion.is_signalled();
  }

  /// Whether the command's result is known. Its callbacks may still be running.
  bool has_result() const noexcept { return is_complete() || is_lost_to_fork(); }
  Outcome result() const noexcept;

  void on_last_handle() noexcept;

  /// Signalled after the callbacks have run.
  scheduler::CompletionSignal completion;
  std::atomic<cpudev_event_state> state{CPUDEV_EVENT_QUEUED};
  /// Predecessors that have not completed, plus one until start() has attached them all.
  std::atomic<std::uint32_t> blockers{1};
  std::uint32_t cancelled = 0;
  const std::uint32_t epoch = os::process_epoch();
  /// How long a thread that waits for this command, or has just run it, spins.
  std::uint32_t spin_ns = 0;
  Role role = Role::ordinary;
  bool is_profiled = false;
  /// The thread that sets this is the only one that may write `outcome` before the command runs.
  std::atomic<bool> is_decided{false};
  /// More than one command may follow this one.
  std::atomic<bool> may_fan_out{false};

  // These lists are newest first. A sentinel closes each when its entries are taken.
  std::atomic<Edge *> successors{nullptr};
  /// One for each state after the first.
  std::atomic<Callback *> callbacks[CPUDEV_EVENT_COMPLETE]{};

  /// Until completion. Empty for a user event and for the inner parts of a replay.
  Ref<Queue> queue;
  /// For an inner part of a replay, the command that ends it and is its event.
  Command *replay = nullptr;
  /// Unused if its successor is null.
  Edge first_edge;
  Outcome outcome;

  cpudev_event_times times{};
  /// For a recorded command, its place in the graph.
  WeakRef<Graph> graph;
  std::uint32_t node = 0;
  /// For a replay's event, what it adds to its queue's backlog besides itself.
  std::uint32_t weight = 0;

  /// Where and when a trace shows the command, for the flows that leave it.
  struct {
    scheduler::trace::Track track;
    std::uint64_t begin = 0;
  } traced;

  Work work;

private:
  static std::uint32_t run_task(scheduler::Task &task, scheduler::Placement &placement) noexcept;
};

/// Puts a command in flight: it runs once all that it follows have completed.
void start(Ref<Command> command) noexcept;

/// Which successor the thread runs next, of those that a completion makes ready. The others are
/// posted.
struct Continuation {
  bool any = false;
  WeakRef<Command> only{};
};

/// Runs a ready command that the caller has claimed, and completes it. Returns the claimed
/// successor to run next, or null.
Command *execute(Command &command, ThreadState &thread, Continuation continuation) noexcept;

/// Publishes the result of a command in flight, calls its callbacks and unblocks its successors.
Command *complete(Command &command, Continuation continuation) noexcept;

/// Moves a command to CPUDEV_EVENT_SUBMITTED before the user has its event, when it can have no
/// callback yet.
void mark_submitted(Command &command) noexcept;

/// Has a callback called when the command reaches a state or completes, or calls it now.
void add_callback(Command &command, cpudev_event_state state, cpudev_event_fn fn, UserData user);

} // namespace cpudev::queue
