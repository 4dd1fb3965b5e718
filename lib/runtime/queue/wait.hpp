#pragma once

#include "queue/command.hpp"

namespace cpudev::queue {

/// Throws if the calling thread is inside user code that the library called.
void require_may_wait();

/// Runs or helps with the command and its predecessors. Returns when its callbacks have run.
Outcome wait(Command &command) noexcept;

/// Whether a thread in wait() is running a command that others follow.
bool a_waiter_is_busy() noexcept;

/// Sleeps, and runs no command. Gives the command's result, or a timeout.
Outcome wait_for(Command &command, std::uint64_t timeout_ns) noexcept;

} // namespace cpudev::queue
