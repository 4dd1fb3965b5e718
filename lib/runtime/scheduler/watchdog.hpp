// Progress while every helper is busy. A thread that sleeps between checks sees that ready tasks
// have long gone unseen by any helper, and starts an extra thread for one of them.
#pragma once

namespace cpudev::scheduler::watchdog {

/// Forgets its thread. Unless `may_start`, the process has no room for one beside the helpers.
void reset(bool may_start) noexcept;

/// Call after listing a task.
void arm() noexcept;

/// Whether it has its thread, in which case every listed task will run.
bool is_running() noexcept;

/// Tells it that a helper is looking for tasks.
void note_attention() noexcept;

/// Whether it has seen listed tasks since a helper last looked.
bool wants_attention() noexcept;

} // namespace cpudev::scheduler::watchdog
