// The host's oneTBB, if it has one. The library never loads oneTBB itself: a process can hold only
// one, and ours would displace the newer one that a library loaded later may need.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

namespace cpudev::scheduler::onetbb {

struct Settings {
  /// The most threads, the caller included, that oneTBB lets run at once.
  std::uint32_t thread_limit;
  std::size_t stack_size;
};

/// Looks for a loaded oneTBB, and starts no thread. Call this before the functions below.
std::optional<Settings> find();

/// oneTBB's version, or "none" if the host has no oneTBB.
const char *version() noexcept;

/// Whether oneTBB knows the calling thread, as a worker or as a thread that has used it. It counts
/// such a thread as a user until the thread ends, and tbb::finalize fails while there is another.
bool knows_this_thread() noexcept;

using Serve = void (*)(std::uint32_t index, std::uint32_t spin_ns) noexcept;

/// Has a oneTBB worker call `serve`, sooner or later, in an arena for `threads`. Call it only if
/// knows_this_thread(). False if no worker can be had.
bool borrow_worker(Serve serve, std::uint32_t index, std::uint32_t spin_ns,
                   std::uint32_t threads) noexcept;

} // namespace cpudev::scheduler::onetbb
