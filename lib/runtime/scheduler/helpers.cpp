#include "scheduler/helpers.hpp"

#include "os/clock.hpp"
#include "os/fork.hpp"
#include "scheduler/backend.hpp"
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

/// A napping helper soon looks for tasks by itself, so only a job wakes it. All work ends a doze.
enum Sleep : std::uint32_t { nap = 1, doze = 2 };

/// Read by every launch, and written only when a helper comes, goes or sleeps.
struct alignas(tuning::line_size) Crew {
  std::uint32_t thread_budget = 1;
  std::uint32_t helper_budget = 0;
  /// Helpers that were sent for and have not left.
  std::atomic<std::uint32_t> present{0};
  /// The kinds of Sleep that helpers may be in.
  std::atomic<std::uint32_t> sleeping{0};
  /// The spin time of whoever last woke them.
  std::atomic<std::uint32_t> callers_spin_ns{0};

  alignas(tuning::line_size) std::atomic<std::uint32_t> running_tasks{0};
  std::atomic<bool> seat_taken[limits::threads.most]{};
};

constinit Crew crew;
constinit thread_local std::uint32_t seat_of_thread = 0;

void wake(std::uint32_t sleeps, std::uint32_t spin_ns) noexcept {
  if ((crew.sleeping.load() & sleeps) != 0) [[unlikely]] {
    crew.callers_spin_ns.store(spin_ns, std::memory_order_relaxed);
    if (crew.sleeping.exchange(0) != 0) {
      os::wake_all(crew.sleeping);
    }
  }
}

/// Sends for helpers until there are enough for all work. Each that finds work sends for more, so
/// no one thread pays for waking them all.
void recruit(std::uint32_t spin_ns) noexcept {
  wake(doze, spin_ns);
  std::uint32_t present = crew.present.load();
  if (present >= crew.helper_budget) [[likely]] {
    return;
  }
  const std::uint32_t demand =
      helpers_wanted_by_jobs() + crew.running_tasks.load() + (tasks_are_listed() ? 1 : 0);
  const std::uint32_t wanted = std::min({crew.helper_budget, demand, present + 2});
  while (present < wanted) {
    if (crew.present.compare_exchange_weak(present, present + 1)) {
      ++present;
      if (!send_for_helper(spin_ns)) {
        crew.present.fetch_sub(1);
        return;
      }
    }
  }
}

/// Takes a lane of the job, if `accept` then agrees, and works there.
template <class Accept> bool join(Job &job, Placement &placement, Accept accept) noexcept {
  const auto lane = job.occupy(seat_of_thread);
  if (!lane) {
    return false;
  }
  if (!accept() || !job.admit(placement)) {
    job.vacate(*lane);
    return false;
  }
  recruit(job.spin_ns());
  job.work_and_leave(*lane);
  return true;
}

class Helper {
public:
  explicit Helper(std::uint32_t spin_ns) noexcept : spin_ns_(spin_ns) {
    // There are as many seats as helpers, but one may come free behind the search.
    while (crew.seat_taken[seat_].exchange(true)) {
      seat_ = (seat_ + 1) % crew.helper_budget;
    }
    outer_seat_ = std::exchange(seat_of_thread, seat_ + 1);
  }
  Helper(const Helper &) = delete;
  Helper &operator=(const Helper &) = delete;

  ~Helper() {
    seat_of_thread = outer_seat_;
    crew.seat_taken[seat_].store(false);
    [[maybe_unused]] const std::uint32_t present = crew.present.fetch_sub(1);
    assert(present != 0 && present <= crew.helper_budget);
    // Whoever counted on this helper a moment ago has sent for no other.
    if (board_.has_news() || tasks_are_listed()) {
      recruit(spin_ns_);
    }
  }

  void serve() noexcept {
    struct Departure {
      std::uint64_t time;
      std::uint64_t cpu_time;
    };
    constinit static thread_local Departure last{};
    const bool may_doze = seat_ == 0 && os::now_ns() - last.time < tuning::doze_time &&
                          os::thread_cpu_ns() - last.cpu_time < tuning::sign_of_host_work;
    std::uint32_t dozes_left = may_doze ? tuning::dozes_in_a_row : 0;
    tasks_.look();
    do {
      work_and_linger();
      while (saw_tasks_) {
        sleep(nap, tuning::nap_time);
        work_and_linger();
      }
    } while (dozes_left-- != 0 && sleep(doze, tuning::doze_time));
    last = {os::now_ns(), os::thread_cpu_ns()};
  }

private:
  /// Returns when it has found nothing to do for the spin time.
  void work_and_linger() noexcept {
    std::uint64_t idle_since = os::now_ns();
    std::uint64_t looked = idle_since;
    for (bool is_fresh = true;;) {
      bool worked = join_a_job();
      std::uint64_t now = os::now_ns();
      if (now - looked >= tuning::look_interval) {
        watchdog::note_attention();
        worked |= run_tasks();
        saw_tasks_ |= tasks_.look();
        looked = now = os::now_ns();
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
  std::uint32_t spin_time() const noexcept { return crew.thread_budget > 1 ? spin_ns_ : 0; }

  bool join_a_job() noexcept {
    constexpr int polls_per_clock_reading = 16;
    for (int poll = 0; poll < polls_per_clock_reading; ++poll) {
      if (Job *job = board_.next_job()) {
        return join_first_with_room(job);
      }
      os::relax();
    }
    return false;
  }

  /// To a new helper every old announcement is news. If reading them counted as idle time, it could
  /// leave before it reached the job that it was sent for, and so would each that replaced it.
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
      job = tried < board_size ? board_.next_job() : nullptr;
    }
    return false;
  }

  bool run_tasks() noexcept {
    Task *task = tasks_.take();
    if (task == nullptr) {
      return false;
    }
    crew.running_tasks.fetch_add(1);
    do {
      recruit(0);
      const std::uint32_t spin_ns = task->run(*task, placement_);
      os::exit_if_forked_since(epoch_);
      watchdog::note_attention();
      spin_ns_ = std::exchange(dozed_long_, false) ? 0 : spin_ns;
    } while ((task = tasks_.take()) != nullptr);
    crew.running_tasks.fetch_sub(1);
    return true;
  }

  /// Returns whether there was a call for work.
  bool sleep(Sleep kind, std::uint64_t ns) noexcept {
    const std::uint64_t started = os::now_ns();
    const std::uint32_t sleeping = crew.sleeping.fetch_or(kind) | kind;
    const bool has_work = board_.has_news() || (kind == doze && tasks_are_listed());
    if (!has_work) {
      os::sleep_while(crew.sleeping, sleeping, ns);
    }
    // Several may nap, so that bit stays for a caller to clear.
    const bool was_called =
        (crew.sleeping.fetch_and(kind == doze ? ~std::uint32_t{doze} : ~0U) & kind) == 0;
    spin_ns_ = was_called ? crew.callers_spin_ns.load(std::memory_order_relaxed) : 0;
    saw_tasks_ = tasks_.look();
    dozed_long_ = kind == doze && os::now_ns() - started > tuning::long_doze;
    return was_called || has_work;
  }

  Placement placement_{Placement::Thread::helper};
  BoardWatch board_;
  TaskWatch tasks_;
  std::uint32_t spin_ns_;
  std::uint32_t epoch_ = os::process_epoch();
  std::uint32_t seat_ = 0;
  std::uint32_t outer_seat_ = 0;
  bool dozed_long_ = false;
  /// Tasks were listed that this helper did not run. It starts true so that one summoned for a
  /// task, which a waiter then took, stays for the next.
  bool saw_tasks_ = true;
};

} // namespace

void reset_helpers(std::uint32_t threads, std::uint32_t helpers) noexcept {
  std::construct_at(&crew);
  seat_of_thread = 0;
  crew.thread_budget = threads;
  crew.helper_budget =
      static_cast<std::uint32_t>(std::min<std::uint64_t>(helpers, limits::threads.most));
}

std::uint32_t thread_budget() noexcept { return crew.thread_budget; }
bool helpers_exist() noexcept { return crew.helper_budget != 0; }
std::uint32_t own_seat() noexcept { return seat_of_thread; }

bool helpers_are_awake() noexcept {
  return crew.present.load(std::memory_order_relaxed) != 0 &&
         crew.sleeping.load(std::memory_order_relaxed) == 0;
}

void call_for_help(std::uint32_t spin_ns) noexcept {
  wake(nap, spin_ns);
  recruit(spin_ns);
}

void post(Task &task) noexcept {
  list_task(task);
  recruit(0);
  watchdog::arm();
}

bool tasks_are_moving() noexcept { return crew.running_tasks.load() != 0 || tasks_are_listed(); }

void run_unattended_tasks() noexcept {
  // Tasks that these tasks post are left to the outermost call, which keeps the stack flat.
  constinit static thread_local bool is_running = false;
  if (watchdog::is_running() || !tasks_are_listed() || is_running) [[likely]] {
    return;
  }
  if (own_threads::reserve_helper()) {
    recruit(0);
    return;
  }
  is_running = true;
  Placement placement;
  TaskWatch tasks;
  while (tasks.look()) {
    while (Task *task = tasks.take()) {
      task->run(*task, placement);
    }
  }
  is_running = false;
}

bool help_with(const Beacon &beacon, Placement &placement) noexcept {
  Job *job = find_job(beacon);
  return job != nullptr && join(*job, placement, [&] { return job->belongs_to(beacon); });
}

void serve(std::uint32_t spin_ns) noexcept { Helper(spin_ns).serve(); }

} // namespace cpudev::scheduler
