#include "scheduler/helpers.hpp"

#include "os/clock.hpp"
#include "os/fork.hpp"
#include "scheduler/backend.hpp"
#include "scheduler/index_set.hpp"
#include "scheduler/job_table.hpp"
#include "scheduler/own_threads.hpp"
#include "scheduler/watchdog.hpp"
#include "support/limits.hpp"

#include <algorithm>
#include <cassert>
#include <memory>
#include <utility>

namespace cpudev::scheduler {
namespace {

/// A helper in a poll sleep soon polls for tasks by itself, so only a job wakes it. A job or a task
/// ends an idle sleep.
enum Sleep : std::uint32_t { poll_sleep = 1, idle_sleep = 2 };

constinit IndexSet::Node absence_nodes[IndexSet::nodes_for(limits::threads.most)];

/// Read by every launch, and written only when a helper sleeps.
struct alignas(tuning::line_size) HelperState {
  std::uint32_t thread_budget = 1;
  std::uint32_t helper_budget = 0;
  /// The indices that no helper has. A helper has one from its dispatch until it leaves.
  IndexSet absent{absence_nodes, 1, 1, 0};
  /// The kinds of Sleep that helpers may be in.
  std::atomic<std::uint32_t> sleeping{0};
  /// The spin time of the thread that last woke helpers.
  std::atomic<std::uint32_t> callers_spin_ns{0};

  alignas(tuning::line_size) std::atomic<std::uint32_t> running_tasks{0};
};

constinit HelperState helper_state;
constinit thread_local std::uint32_t helper_id_of_thread = 0;

void wake(std::uint32_t sleeps, std::uint32_t spin_ns) noexcept {
  if ((helper_state.sleeping.load() & sleeps) != 0) [[unlikely]] {
    helper_state.callers_spin_ns.store(spin_ns, std::memory_order_relaxed);
    if (helper_state.sleeping.exchange(0) != 0) {
      os::wake_all(helper_state.sleeping);
    }
  }
}

/// Dispatches up to two of the helpers that the current work lacks. Each helper that finds work
/// calls this in turn, so that no one thread pays for waking them all. Work for `n` helpers gets
/// the first `n` indices, and a helper tries its children in a binary tree of them first.
[[gnu::noinline]] void dispatch_two(std::uint32_t spin_ns) noexcept {
  const IndexSet &absent = helper_state.absent;
  const std::uint32_t demand =
      helpers_wanted_by_jobs() + helper_state.running_tasks.load() + (tasks_are_listed() ? 1 : 0);
  const std::uint32_t wanted = std::min(helper_state.helper_budget, demand);
  if (wanted == 0) {
    return;
  }
  std::uint32_t dispatched = 0;
  bool was_refused = false;
  const auto dispatch = [&](std::uint32_t index) {
    if (!absent.take(index)) {
      return false;
    }
    if (dispatch_helper(index, spin_ns)) {
      return ++dispatched == 2;
    }
    absent.flip(index);
    was_refused = true;
    return false;
  };
  absent.find(0, wanted, 2 * helper_id_of_thread % wanted,
              [&](std::uint32_t index) { return dispatch(index) || was_refused; });
  if (was_refused) {
    // Threads start in no fixed order, so an idle one may have any index.
    absent.find(0, own_threads::indices_used(), 0, [&](std::uint32_t index) {
      return own_threads::has_thread(index) && dispatch(index);
    });
  }
}

void request_helpers(std::uint32_t spin_ns) noexcept {
  wake(idle_sleep, spin_ns);
  if (!helper_state.absent.is_drained()) [[unlikely]] {
    dispatch_two(spin_ns);
  }
}

/// Acquires a deque of the job and, if `accept` then returns true, works on the job.
template <class Accept> bool join(Job &job, Placement &placement, Accept accept) noexcept {
  const auto deque = job.acquire_deque(helper_id_of_thread);
  if (!deque) {
    return false;
  }
  if (!accept() || !job.admit(placement)) {
    job.release_deque(*deque);
    return false;
  }
  request_helpers(job.spin_ns());
  job.work_and_leave(*deque);
  return true;
}

class Helper {
public:
  Helper(std::uint32_t index, std::uint32_t spin_ns) noexcept
      : spin_ns_(spin_ns), index_(index),
        outer_helper_id_(std::exchange(helper_id_of_thread, index + 1)) {}
  Helper(const Helper &) = delete;
  Helper &operator=(const Helper &) = delete;

  ~Helper() {
    helper_id_of_thread = outer_helper_id_;
    assert(!helper_state.absent.contains(index_));
    helper_state.absent.flip(index_);
    // A thread that has just published work may have counted this helper, and requested no other.
    if (jobs_.has_new_job() || tasks_are_listed()) {
      request_helpers(spin_ns_);
    }
  }

  void serve() noexcept {
    struct Departure {
      std::uint64_t time;
      std::uint64_t cpu_time;
    };
    constinit static thread_local Departure last{};
    const bool may_sleep_idle = index_ == 0 && os::now_ns() - last.time < tuning::idle_sleep_time &&
                                os::thread_cpu_ns() - last.cpu_time < tuning::least_host_work;
    std::uint32_t idle_sleeps_left = may_sleep_idle ? tuning::most_idle_sleeps : 0;
    tasks_.poll();
    do {
      work_and_spin();
      while (saw_tasks_ && index_ < tuning::few_threads) {
        sleep(poll_sleep, tuning::poll_sleep_time);
        work_and_spin();
      }
    } while (idle_sleeps_left-- != 0 && sleep(idle_sleep, tuning::idle_sleep_time));
    last = {os::now_ns(), os::thread_cpu_ns()};
  }

private:
  /// Returns when it has found nothing to do for the spin time.
  void work_and_spin() noexcept {
    std::uint64_t idle_since = os::now_ns();
    std::uint64_t polled = idle_since;
    for (bool is_fresh = true;;) {
      bool worked = join_a_job();
      std::uint64_t now = os::now_ns();
      if (now - polled >= tuning::poll_interval) {
        watchdog::heartbeat();
        worked |= run_tasks();
        saw_tasks_ |= tasks_.poll();
        polled = now = os::now_ns();
        is_fresh = false;
      }
      if (worked) {
        idle_since = now;
        saw_tasks_ = false;
      } else if (!is_fresh && now - idle_since >= spin_time()) {
        return;
      }
    }
  }

  /// On one CPU, spinning only delays the thread that it waits for.
  std::uint32_t spin_time() const noexcept { return helper_state.thread_budget > 1 ? spin_ns_ : 0; }

  bool join_a_job() noexcept {
    constexpr int polls_per_clock_reading = 16;
    for (int i = 0; i < polls_per_clock_reading; ++i) {
      if (Job *job = jobs_.next_job()) {
        const bool has_ended = give_way(job->width()) && jobs_.has_replaced_last_job();
        return !has_ended && join_first_with_room(job);
      }
      os::relax();
    }
    return false;
  }

  /// Work for a few threads is left to the lowest helper ids. A helper with any other id waits, the
  /// longer the higher it is, and so seldom competes. Returns whether it waited.
  bool give_way(std::uint32_t threads) const noexcept {
    const std::uint32_t id = index_ + 1, places = std::max(threads, tuning::few_threads);
    if (id < places) [[likely]] {
      return false;
    }
    const auto turns = static_cast<std::uint64_t>(std::bit_width(id / places));
    for (const std::uint64_t until = os::now_ns() + turns * tuning::give_way_time;
         os::now_ns() < until;) {
      os::relax();
    }
    return true;
  }

  /// A new helper sees every old announcement as new. If reading them counted as idle time, it
  /// and its replacements could leave before they reached the job that they were dispatched for.
  bool join_first_with_room(Job *job) noexcept {
    for (std::uint32_t tried = 1; job != nullptr; ++tried) {
      const auto adopt_spin_time = [&] {
        spin_ns_ = job->spin_ns();
        return true;
      };
      if (join(*job, placement_, adopt_spin_time)) {
        os::exit_if_forked_since(epoch_);
        return true;
      }
      job = tried < job_table_size ? jobs_.next_job() : nullptr;
    }
    return false;
  }

  bool run_tasks() noexcept {
    if (!tasks_are_listed()) {
      return false;
    }
    give_way(1);
    Task *task = tasks_.take();
    if (task == nullptr) {
      return false;
    }
    helper_state.running_tasks.fetch_add(1);
    do {
      request_helpers(0);
      const std::uint32_t spin_ns = task->run(*task, placement_);
      os::exit_if_forked_since(epoch_);
      watchdog::heartbeat();
      spin_ns_ = std::exchange(slept_long_, false) ? 0 : spin_ns;
    } while ((task = tasks_.take()) != nullptr);
    helper_state.running_tasks.fetch_sub(1);
    return true;
  }

  /// Returns whether the helper was woken for work, or found some before it slept.
  bool sleep(Sleep kind, std::uint64_t ns) noexcept {
    const std::uint64_t started = os::now_ns();
    const std::uint32_t sleeping = helper_state.sleeping.fetch_or(kind) | kind;
    const bool has_work = jobs_.has_new_job() || (kind == idle_sleep && tasks_are_listed());
    if (!has_work) {
      os::sleep_while(helper_state.sleeping, sleeping, ns);
    }
    // Several helpers may be in a poll sleep, so only a waker clears that bit.
    const bool was_called =
        (helper_state.sleeping.fetch_and(kind == idle_sleep ? ~std::uint32_t{idle_sleep} : ~0U) &
         kind) == 0;
    spin_ns_ = was_called ? helper_state.callers_spin_ns.load(std::memory_order_relaxed) : 0;
    saw_tasks_ = tasks_.poll();
    slept_long_ = kind == idle_sleep && os::now_ns() - started > tuning::long_idle_sleep;
    return was_called || has_work;
  }

  Placement placement_{Placement::Thread::helper};
  JobPoller jobs_;
  TaskPoller tasks_;
  std::uint32_t spin_ns_;
  std::uint32_t epoch_ = os::process_epoch();
  std::uint32_t index_;
  std::uint32_t outer_helper_id_;
  bool slept_long_ = false;
  /// Tasks were listed that this helper did not run. It starts true so that a helper whose first
  /// task was claimed by a waiter stays for the next one.
  bool saw_tasks_ = true;
};

} // namespace

void reset_helpers(std::uint32_t threads, std::uint32_t helpers) noexcept {
  std::construct_at(&helper_state);
  helper_id_of_thread = 0;
  helper_state.thread_budget = threads;
  helper_state.helper_budget =
      static_cast<std::uint32_t>(std::min<std::uint64_t>(helpers, limits::threads.most));
  constinit static std::uint64_t resets = 0;
  helper_state.absent = {absence_nodes, IndexSet::levels_for(helper_state.helper_budget), ++resets,
                         helper_state.helper_budget};
}

std::uint32_t thread_budget() noexcept { return helper_state.thread_budget; }
bool helpers_exist() noexcept { return helper_state.helper_budget != 0; }
std::uint32_t this_helper_id() noexcept { return helper_id_of_thread; }

bool helpers_are_awake() noexcept {
  return helpers_exist() && !helper_state.absent.contains(0) &&
         helper_state.sleeping.load(std::memory_order_relaxed) == 0;
}

void notify_helpers(std::uint32_t spin_ns) noexcept {
  wake(poll_sleep, spin_ns);
  request_helpers(spin_ns);
}

void post(Task &task) noexcept {
  list_task(task);
  request_helpers(0);
  watchdog::arm();
}

bool tasks_are_moving() noexcept {
  return helper_state.running_tasks.load() != 0 || tasks_are_listed();
}

void run_unattended_tasks() noexcept {
  // Tasks that these tasks post are left to the outermost call, which keeps the stack flat.
  constinit static thread_local bool is_running = false;
  if (watchdog::is_running() || !tasks_are_listed() || is_running) [[likely]] {
    return;
  }
  if (own_threads::reserve_helper()) {
    request_helpers(0);
    return;
  }
  is_running = true;
  Placement placement;
  TaskPoller tasks;
  while (tasks.poll()) {
    while (Task *task = tasks.take()) {
      task->run(*task, placement);
    }
  }
  is_running = false;
}

bool help_with(const CompletionSignal &completion, Placement &placement) noexcept {
  Job *job = find_job(completion);
  return job != nullptr && join(*job, placement, [&] { return job->belongs_to(completion); });
}

void serve(std::uint32_t index, std::uint32_t spin_ns) noexcept { Helper(index, spin_ns).serve(); }

} // namespace cpudev::scheduler
