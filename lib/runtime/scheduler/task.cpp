#include "scheduler/task.hpp"

#include "os/mutex.hpp"
#include "scheduler/tuning.hpp"

#include <algorithm>
#include <cassert>
#include <mutex>
#include <utility>

namespace cpudev::scheduler {

struct alignas(tuning::line_size) TaskList {
  os::Mutex mutex;
  Task *first = nullptr;
  Task *last = nullptr;
  // These may be read without the lock. Tickets count from 1; `first_ticket` is 0 in an empty list.
  std::atomic<std::uint64_t> first_ticket{0};
  std::atomic<std::uint64_t> latest_ticket{0};

  void remove(Task &task) noexcept {
    (task.previous != nullptr ? task.previous->next : first) = task.next;
    (task.next != nullptr ? task.next->previous : last) = task.previous;
    first_ticket.store(first != nullptr ? first->ticket : 0, std::memory_order_relaxed);
    task.list.store(nullptr, std::memory_order_relaxed);
  }
};

namespace {

constinit TaskList lists[task_list_count];
constinit std::atomic<std::uint64_t> threads_assigned{0};
constinit thread_local TaskList *own_list = nullptr;

std::uint32_t lists_in_use() noexcept {
  return static_cast<std::uint32_t>(
      std::min<std::uint64_t>(threads_assigned.load(), task_list_count));
}

} // namespace

void list_task(Task &task) noexcept {
  assert(task.source != nullptr && task.list.load() == nullptr);
  TaskList *&own = own_list;
  if (own == nullptr) [[unlikely]] {
    own = &lists[threads_assigned.fetch_add(1) % task_list_count];
  }
  TaskList &list = *own;
  const std::scoped_lock lock(list.mutex);
  task.ticket = list.latest_ticket.load(std::memory_order_relaxed) + 1;
  task.previous = list.last;
  task.next = nullptr;
  (list.last != nullptr ? list.last->next : list.first) = &task;
  list.last = &task;
  task.list.store(&list, std::memory_order_relaxed);
  list.latest_ticket.store(task.ticket, std::memory_order_relaxed);
  // Sequentially consistent: either a helper about to leave sees this task, or the poster sees that
  // it has left.
  list.first_ticket.store(list.first->ticket);
}

bool claim(Task &task) noexcept {
  TaskList *list = task.list.load(std::memory_order_relaxed);
  if (list == nullptr) {
    return false;
  }
  const std::scoped_lock lock(list->mutex);
  if (task.list.load(std::memory_order_relaxed) != list) {
    return false;
  }
  list->remove(task);
  return true;
}

bool tasks_are_listed() noexcept {
  return std::any_of(lists, lists + lists_in_use(),
                     [](const TaskList &list) { return list.first_ticket.load() != 0; });
}

void forget_tasks() noexcept {
  for (TaskList &list : lists) {
    std::construct_at(&list);
  }
}

bool TaskPoller::poll() noexcept {
  bool any_new = false;
  for (std::uint32_t i = 0, count = lists_in_use(); i < count; ++i) {
    const std::uint64_t latest = lists[i].latest_ticket.load(std::memory_order_relaxed);
    any_new |= std::exchange(seen_[i], latest) != latest;
  }
  return any_new;
}

Task *TaskPoller::take() noexcept {
  for (std::uint32_t tried = 0, count = lists_in_use(); tried < count; ++tried) {
    const std::uint32_t i = turn_++ % count;
    TaskList &list = lists[i];
    const auto has_seen_first = [&] {
      return list.first_ticket.load(std::memory_order_relaxed) - 1 < seen_[i];
    };
    if (has_seen_first()) {
      const std::scoped_lock lock(list.mutex);
      if (has_seen_first()) {
        Task *task = list.first;
        list.remove(*task);
        return task;
      }
    }
  }
  return nullptr;
}

Task *TaskPoller::take_if(bool (*is_wanted)(const Task &) noexcept) noexcept {
  for (std::uint32_t tried = 0, count = lists_in_use(); tried < count; ++tried) {
    const std::uint32_t i = turn_++ % count;
    TaskList &list = lists[i];
    const std::scoped_lock lock(list.mutex);
    for (Task *task = list.first; task != nullptr && task->ticket <= seen_[i]; task = task->next) {
      if (is_wanted(*task)) {
        list.remove(*task);
        return task;
      }
    }
  }
  return nullptr;
}

} // namespace cpudev::scheduler
