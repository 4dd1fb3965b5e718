#include "scheduler/watchdog.hpp"

#include "os/clock.hpp"
#include "os/mutex.hpp"
#include "scheduler/own_threads.hpp"
#include "scheduler/task.hpp"
#include "scheduler/tuning.hpp"

#include <algorithm>
#include <array>
#include <memory>
#include <mutex>

namespace cpudev::scheduler::watchdog {
namespace {

enum State : std::uint32_t { forbidden, unstarted, parked, armed };

/// A thread beyond the budget, which runs one task and what follows from it.
struct Extra {
  /// The task's source, or null while this entry is free.
  std::atomic<const void *> source{nullptr};
  Task *task = nullptr;
};

struct Watchdog {
  // Read at every submission, and written a few times a second at most.
  alignas(tuning::line_size) std::atomic<std::uint32_t> state{forbidden};
  alignas(tuning::line_size) std::atomic<bool> wants_heartbeat{false};

  alignas(tuning::line_size) os::Mutex starting;
  std::array<Extra, tuning::most_extra_threads> extras;
};

constinit Watchdog dog;

void run_task_of(Extra &extra) noexcept {
  const std::uint32_t epoch = os::process_epoch();
  Placement placement(Placement::Thread::helper);
  extra.task->run(*extra.task, placement);
  os::exit_if_forked_since(epoch);
  tsan::release(&extra);
  extra.source = nullptr;
}

/// One extra thread for each source keeps every queue moving, without a thread for each command.
bool lacks_extra(const Task &task) noexcept {
  return std::ranges::none_of(dog.extras,
                              [&](const Extra &extra) { return extra.source == task.source; });
}

/// Starts an extra thread, if a task that `tasks` saw at its last poll needs one.
const Extra *start_extra_thread(TaskPoller &tasks) noexcept {
  Extra *const extra =
      std::ranges::find_if(dog.extras, [](const Extra &entry) { return entry.source == nullptr; });
  Task *const task = extra != dog.extras.end() ? tasks.take_if(lacks_extra) : nullptr;
  if (task == nullptr) {
    return nullptr;
  }
  tsan::acquire(extra);
  extra->task = task;
  extra->source = task->source;
  const auto body = [](void *entry) -> void * {
    own_threads::init_this_thread("cpudev extra");
    run_task_of(*static_cast<Extra *>(entry));
    return nullptr;
  };
  if (!own_threads::start(body, extra)) {
    run_task_of(*extra);
  }
  return extra;
}

void park() noexcept {
  // Sequentially consistent: either the watchdog sees a new task, or its poster sees `parked`.
  dog.state = parked;
  if (tasks_are_listed()) {
    dog.state = armed;
  }
  while (dog.state == parked) {
    os::sleep_while(dog.state, parked);
  }
}

void *watch(void *) noexcept {
  own_threads::init_this_thread("cpudev watchdog");
  {
    const std::scoped_lock until_armed(dog.starting);
  }
  TaskPoller tasks;
  const Extra *latest = nullptr;
  for (bool is_stalled = false;;) {
    // In a stall, short tasks get a thread in quick succession, but long ones add threads slowly.
    os::sleep_for(is_stalled ? tuning::stalled_check_time : tuning::stall_time);
    if (latest != nullptr && latest->source != nullptr) {
      os::sleep_for(is_stalled ? tuning::stall_time : 0);
    }
    is_stalled = dog.wants_heartbeat;
    latest = is_stalled ? start_extra_thread(tasks) : nullptr;
    const bool has_new_tasks = tasks.poll();
    if (tasks_are_listed()) {
      dog.wants_heartbeat = true;
    } else if (!has_new_tasks) {
      park();
    }
  }
}

[[gnu::noinline]] void start_or_wake() noexcept {
  const std::scoped_lock lock(dog.starting);
  if (dog.state == parked || (dog.state == unstarted && own_threads::start(watch, nullptr))) {
    dog.state = armed;
    os::wake_one(dog.state);
  }
}

} // namespace

void reset(bool may_start) noexcept {
  std::construct_at(&dog)->state = may_start ? unstarted : forbidden;
}

void arm() noexcept {
  if (const std::uint32_t state = dog.state; state != armed && state != forbidden) [[unlikely]] {
    start_or_wake();
  }
}

bool is_running() noexcept { return dog.state.load(std::memory_order_relaxed) >= parked; }

void heartbeat() noexcept {
  if (wants_heartbeat()) [[unlikely]] {
    dog.wants_heartbeat.store(false, std::memory_order_relaxed);
  }
}

bool wants_heartbeat() noexcept { return dog.wants_heartbeat.load(std::memory_order_relaxed); }

} // namespace cpudev::scheduler::watchdog
