// Tasks are commands that are ready to run. They stay listed until a waiter or a helper takes them.
#pragma once

#include "scheduler/placement.hpp"

#include <array>
#include <atomic>

namespace cpudev::scheduler {

struct TaskList;

struct Task {
  /// Runs the task for a thread that took it from a list. Returns how long that thread should then
  /// spin for more.
  using Run = std::uint32_t (*)(Task &, Placement &) noexcept;

  explicit Task(Run function) noexcept : run(function) {}

  Run run;
  /// Identifies the task's queue, or the task itself if it may block. Not null while listed. When
  /// every helper is busy, each source gets one extra thread.
  const void *source = nullptr;
  /// Null unless the task is listed. The rest is guarded by this list's lock.
  std::atomic<TaskList *> list{nullptr};
  Task *previous = nullptr;
  Task *next = nullptr;
  std::uint64_t ticket = 0;
};

/// Threads are spread over this many lists, so that they seldom share a lock.
inline constexpr std::uint32_t task_list_count = 64;

/// Lists a task. post() also gets a helper for it.
void list_task(Task &task) noexcept;

/// Takes a task off its list, to run it. False if it is not listed.
bool claim(Task &task) noexcept;

bool tasks_are_listed() noexcept;

/// For a forked child, in which the parent's tasks must not run.
void forget_tasks() noexcept;

/// Polls the task lists for one thread.
class TaskPoller {
public:
  /// Notes the tasks now listed. Returns whether any has been listed since the last poll.
  bool poll() noexcept;

  /// Takes a task that was already listed at the last poll.
  Task *take() noexcept;

  /// As take(), for a task that `is_wanted` accepts. It may read every list to its end.
  Task *take_if(bool (*is_wanted)(const Task &) noexcept) noexcept;

private:
  std::array<std::uint64_t, task_list_count> seen_{};
  std::uint32_t turn_ = 0;
};

} // namespace cpudev::scheduler
