// oneTBB, which lends every thread that helps with a launch.
#pragma once

#include <cstdint>

namespace cpudev::exec {

/// The most threads, the caller included, that oneTBB lets run at once. Starts none.
std::uint32_t backend_thread_limit();

/// The version of the oneTBB that is loaded.
const char *backend_version() noexcept;

/// Call once, before any launch. No team has more than `threads` threads. At most `helpers` are
/// borrowed from oneTBB: usually `threads - 1`, but one on a single CPU, so that queues advance
/// unattended, and none where the process may not start a thread.
void start(std::uint32_t threads, std::uint32_t helpers);

/// Has one of oneTBB's workers call serve(), sooner or later. False if memory ran out.
bool send_for_helper(std::uint32_t spin_ns) noexcept;

} // namespace cpudev::exec
