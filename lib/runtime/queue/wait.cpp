#include "queue/wait.hpp"

#include "os/clock.hpp"
#include "queue/prerequisites.hpp"
#include "queue/queue.hpp"
#include "scheduler/helpers.hpp"
#include "scheduler/job_table.hpp"

namespace cpudev::queue {
namespace {

constinit std::atomic<std::uint32_t> busy_waiters{0};

/// Counts the calling thread as busy while it runs a command that has successors. A command with
/// none holds up no backlog, so it skips the cost of counting.
class BusyWaiterScope {
public:
  explicit BusyWaiterScope(const Command &command) noexcept
      : is_counted_(command.successors.load(std::memory_order_relaxed) != nullptr) {
    if (is_counted_) {
      busy_waiters.fetch_add(1, std::memory_order_relaxed);
    }
  }
  BusyWaiterScope(const BusyWaiterScope &) = delete;
  BusyWaiterScope &operator=(const BusyWaiterScope &) = delete;
  ~BusyWaiterScope() {
    if (is_counted_) {
      busy_waiters.fetch_sub(1, std::memory_order_relaxed);
    }
  }

private:
  bool is_counted_;
};

/// A thread that waits for a command, and meanwhile runs the commands that it depends on. It skips
/// unrelated commands, which could delay it, or deadlock it by waiting for what it does next.
class Waiter {
public:
  Waiter(Command &target, scheduler::Placement &placement) noexcept
      : target_(target), placement_(placement), pending_(target) {}

  void wait() noexcept {
    while (!target_.completion.is_signalled() && !target_.is_lost_to_fork()) {
      if (work()) {
        spinning_since_.reset();
        sleep_ns_ = shortest_sleep_ns;
      } else if (!spin()) {
        sleep();
      }
    }
  }

private:
  /// Only the oldest pending command wakes the waiter. Timeouts find changes in the others.
  static constexpr std::uint64_t shortest_sleep_ns = 200'000;
  static constexpr std::uint64_t longest_sleep_ns = 500'000'000;

  /// Runs a command that is ready, or helps with one that is running.
  bool work() noexcept {
    announcements_ = scheduler::announcements();
    return pending_.offer([this](Command &command, Prerequisites::Cursor &cursor) {
      if (!scheduler::claim(command)) {
        return scheduler::help_with(command.completion, placement_);
      }
      const BusyWaiterScope busy(command);
      ThreadState thread(placement_);
      for (Command *next = &command; next != nullptr;) {
        next = execute(*next, thread, {.only = cursor.advance()});
      }
      return true;
    });
  }

  /// Spins until the next poll is due. False once the spin time is used up.
  bool spin() noexcept {
    const std::uint64_t now = os::now_ns();
    if (!spinning_since_) {
      spinning_since_ = now;
    }
    if (now - *spinning_since_ >= (scheduler::thread_budget() > 1 ? target_.spin_ns : 0)) {
      return false;
    }
    while (!target_.completion.is_signalled() && scheduler::announcements() == announcements_ &&
           os::now_ns() - now < scheduler::tuning::poll_interval) {
      os::relax();
    }
    return true;
  }

  void sleep() noexcept {
    // The thread that will signal a user event may be waiting for a command that this one made
    // ready.
    scheduler::run_unattended_tasks();
    const Ref<Command> oldest = pending_.oldest();
    scheduler::CompletionSignal &completion = oldest ? oldest->completion : target_.completion;
    completion.prepare_wait();
    if (work()) {
      return;
    }
    completion.wait(sleep_ns_);
    if (completion.is_signalled()) {
      spinning_since_.reset();
      sleep_ns_ = shortest_sleep_ns;
    } else {
      sleep_ns_ = std::min(sleep_ns_ * 2, longest_sleep_ns);
      // Dispatching a helper may have failed for lack of threads or memory.
      if (scheduler::tasks_are_listed()) {
        scheduler::notify_helpers(0);
      }
    }
  }

  Command &target_;
  scheduler::Placement &placement_;
  Prerequisites pending_;
  std::optional<std::uint64_t> spinning_since_;
  std::uint64_t sleep_ns_ = shortest_sleep_ns;
  std::uint32_t announcements_ = 0;
};

[[gnu::noinline]] void wait_slowly(Command &command, scheduler::Placement &placement) noexcept {
  Waiter(command, placement).wait();
}

} // namespace

void require_may_wait() {
  if (!is_wait_allowed()) [[unlikely]] {
    fail(CPUDEV_ERROR_WAIT_FORBIDDEN, "a kernel, host function, callback or destructor may not "
                                      "wait; use a wait list or a callback");
  }
}

Outcome wait(Command &command) noexcept {
  if (command.epoch == os::process_epoch() && !command.completion.is_signalled()) {
    scheduler::Placement placement;
    if (scheduler::claim(command)) {
      const BusyWaiterScope busy(command);
      ThreadState thread(placement);
      execute(command, thread, {});
    } else {
      wait_slowly(command, placement);
    }
  }
  scheduler::run_unattended_tasks();
  return command.result();
}

bool a_waiter_is_busy() noexcept { return busy_waiters.load(std::memory_order_relaxed) != 0; }

Outcome wait_for(Command &command, std::uint64_t timeout_ns) noexcept {
  if (timeout_ns != 0) {
    const std::uint64_t started = os::now_ns();
    for (std::uint64_t waited = 0;
         waited < timeout_ns && !command.completion.is_signalled() && !command.is_lost_to_fork();
         waited = os::now_ns() - started) {
      command.completion.prepare_wait();
      command.completion.wait(timeout_ns - waited);
    }
  }
  if (!command.has_result()) {
    return Outcome::failure(CPUDEV_ERROR_TIMEOUT, "the command is not complete after ", timeout_ns,
                            " ns");
  }
  return command.result();
}

} // namespace cpudev::queue
