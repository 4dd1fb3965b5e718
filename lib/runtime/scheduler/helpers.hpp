// The threads that help: how many there are, calling for more, and what they do once here.
#pragma once

#include "scheduler/completion_signal.hpp"
#include "scheduler/task.hpp"

namespace cpudev::scheduler {

/// Forgets all helpers, and sets the budget that devices and queues share. No team has more than
/// `threads` threads. There are at most `helpers`: usually `threads - 1`, but one on a single CPU,
/// so that queues advance unattended, and none where the process may not start a thread.
void reset_helpers(std::uint32_t threads, std::uint32_t helpers) noexcept;

/// The widest that a job can be.
std::uint32_t thread_budget() noexcept;

bool helpers_exist() noexcept;

/// Whether a helper is likely to see a job without being woken.
bool helpers_are_awake() noexcept;

/// 0 on a thread of the host. On a helper, a small number that it keeps while it stays.
std::uint32_t own_seat() noexcept;

/// Brings helpers to a job that has just been announced.
void call_for_help(std::uint32_t spin_ns) noexcept;

/// Lists a task, and sees that a thread will come for it unless a waiter claims it first.
void post(Task &task) noexcept;

/// Whether a task is listed, or a helper is running one.
bool tasks_are_moving() noexcept;

/// Where the process can start no thread, runs every listed task. Call it after whatever may have
/// posted one, with no lock held.
void run_unattended_tasks() noexcept;

/// For a waiter: works on the job running under this beacon. False if there is no room in one.
bool help_with(const Beacon &beacon, Placement &placement) noexcept;

/// A helper's whole stay. It first spins this long for work.
void serve(std::uint32_t spin_ns) noexcept;

} // namespace cpudev::scheduler
