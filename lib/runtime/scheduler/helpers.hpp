// Helpers are the threads that join other threads' jobs and run ready tasks. They poll for work;
// none is assigned to them.
#pragma once

#include "scheduler/completion_signal.hpp"
#include "scheduler/task.hpp"

namespace cpudev::scheduler {

/// Forgets all helpers, and sets the budget that devices and queues share. No team has more than
/// `threads` threads. There are at most `helpers` helpers: usually `threads - 1`, but one on a
/// single CPU, so that queues advance while no thread waits, and none if the process may not start
/// a thread.
void reset_helpers(std::uint32_t threads, std::uint32_t helpers) noexcept;

/// The widest that a job can be.
std::uint32_t thread_budget() noexcept;

bool helpers_exist() noexcept;

/// Whether a helper is likely to see a job without being woken.
bool helpers_are_awake() noexcept;

/// 0 on a thread of the host. On a helper, a small number that is its own until serve() returns.
std::uint32_t this_helper_id() noexcept;

/// Wakes or starts helpers for a job that has just been announced.
void notify_helpers(std::uint32_t spin_ns) noexcept;

/// Lists a task, and makes sure that a thread will run it unless a waiter claims it first.
void post(Task &task) noexcept;

/// Whether a task is listed, or a helper is running one.
bool tasks_are_moving() noexcept;

/// If the process cannot start threads, runs every listed task on the caller. Call it after
/// anything that may have posted a task, with no lock held.
void run_unattended_tasks() noexcept;

/// For a waiter: works on the job that has this signal. False if there is no such job, or it has no
/// free deque.
bool help_with(const CompletionSignal &completion, Placement &placement) noexcept;

/// Makes the calling thread a helper until it runs out of work. `index` is the one that was passed
/// to dispatch_helper(), and `spin_ns` is its first spin time.
void serve(std::uint32_t index, std::uint32_t spin_ns) noexcept;

} // namespace cpudev::scheduler
