#include "queue/wait.hpp"

#include "os/clock.hpp"
#include "queue/prerequisites.hpp"
#include "queue/queue.hpp"
#include "scheduler/helpers.hpp"
#include "scheduler/job_table.hpp"

namespace cpudev::queue {
namespace {

constinit std::atomic<std::uint32_t> waiters_at_work{0};

/// Counts the calling thread while it runs a command that others follow. One that nothing follows
/// holds up no backlog, and is spared the cost.
class AtWork {
public:
  explicit AtWork(const Command &command) noexcept
      : is_counted_(command.successors.load(std::memory_order_relaxed) != nullptr) {
    if (is_counted_) {
      waiters_at_work.fetch_add(1, std::memory_order_relaxed);
    }
  }
  AtWork(const AtWork &) = delete;
  AtWork &operator=(const AtWork &) = delete;
  ~AtWork() {
    if (is_counted_) {
      waiters_at_work.fetch_sub(1, std::memory_order_relaxed);
    }
  }

private:
  bool is_counted_;
};

/// A thread that waits for a command, and runs only what that command needs: anything else could
/// hold it up, or be waiting in turn for what the thread does next.
class Waiter {
public:
  Waiter(Command &target, scheduler::Placement &placement) noexcept
      : target_(target), placement_(placement), pending_(target) {}

  void wait() noexcept {
    while (!target_.beacon.is_over() && !target_.is_lost_to_fork()) {
      if (work()) {
        spinning_since_.reset();
        sleep_ns_ = shortest_sleep_ns;
      } else if (!spin()) {
        sleep();
      }
    }
  }

private:
  /// Sleeps end early when the oldest command has news. The others' is found on waking.
  static constexpr std::uint64_t shortest_sleep_ns = 200'000;
  static constexpr std::uint64_t longest_sleep_ns = 500'000'000;

  /// Runs a command that is ready, or helps with one that is running.
  bool work() noexcept {
    announcements_ = scheduler::announcements();
    return pending_.offer([this](Command &command, Prerequisites::Cursor &cursor) {
      if (!scheduler::claim(command)) {
        return scheduler::help_with(command.beacon, placement_);
      }
      const AtWork at_work(command);
      Runner runner(placement_);
      for (Command *next = &command; next != nullptr;) {
        next = execute(*next, runner, {.only = cursor.advance()});
      }
      return true;
    });
  }

  /// Spins until it is time to look again. False once the spin time is used up.
  bool spin() noexcept {
    const std::uint64_t now = os::now_ns();
    if (!spinning_since_) {
      spinning_since_ = now;
    }
    if (now - *spinning_since_ >= (scheduler::thread_budget() > 1 ? target_.spin_ns : 0)) {
      return false;
    }
    while (!target_.beacon.is_over() && scheduler::announcements() == announcements_ &&
           os::now_ns() - now < scheduler::tuning::look_interval) {
      os::relax();
    }
    return true;
  }

  void sleep() noexcept {
    // What this thread made ready may be what a user event is waiting for.
    scheduler::run_unattended_tasks();
    const Ref<Command> oldest = pending_.oldest();
    scheduler::Beacon &beacon = oldest ? oldest->beacon : target_.beacon;
    beacon.arm();
    if (work()) {
      return;
    }
    beacon.sleep(sleep_ns_);
    if (beacon.is_over()) {
      spinning_since_.reset();
      sleep_ns_ = shortest_sleep_ns;
    } else {
      sleep_ns_ = std::min(sleep_ns_ * 2, longest_sleep_ns);
      // Sending for a helper may have failed for lack of threads or memory.
      if (scheduler::tasks_are_listed()) {
        scheduler::call_for_help(0);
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
  if (command.epoch == os::process_epoch() && !command.beacon.is_over()) {
    scheduler::Placement placement;
    if (scheduler::claim(command)) {
      const AtWork at_work(command);
      Runner runner(placement);
      execute(command, runner, {});
    } else {
      wait_slowly(command, placement);
    }
  }
  scheduler::run_unattended_tasks();
  return command.result();
}

bool a_waiter_is_at_work() noexcept { return waiters_at_work.load(std::memory_order_relaxed) != 0; }

Outcome wait_for(Command &command, std::uint64_t timeout_ns) noexcept {
  if (timeout_ns != 0) {
    const std::uint64_t started = os::now_ns();
    for (std::uint64_t waited = 0;
         waited < timeout_ns && !command.beacon.is_over() && !command.is_lost_to_fork();
         waited = os::now_ns() - started) {
      command.beacon.arm();
      command.beacon.sleep(timeout_ns - waited);
    }
  }
  if (!command.has_result()) {
    return Outcome::failure(CPUDEV_ERROR_TIMEOUT, "the command is not complete after ", timeout_ns,
                            " ns");
  }
  return command.result();
}

} // namespace cpudev::queue
