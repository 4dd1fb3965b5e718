// Keeps tasks running while every helper is busy. The watchdog is a thread that wakes at intervals.
// If no helper has polled the listed tasks since its last check, it starts an extra thread for one.
#pragma once

namespace cpudev::scheduler::watchdog {

/// Forgets the watchdog's thread. `may_start` is false if the process has no room for that thread.
void reset(bool may_start) noexcept;

/// Call after listing a task.
void arm() noexcept;

/// Whether the watchdog's thread has started, in which case every listed task will run.
bool is_running() noexcept;

/// Tells the watchdog that a helper is polling for tasks.
void heartbeat() noexcept;

/// Whether the watchdog has seen listed tasks since the last heartbeat.
bool wants_heartbeat() noexcept;

} // namespace cpudev::scheduler::watchdog
