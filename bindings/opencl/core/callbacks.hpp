// The application's callbacks run on threads of the driver's, where they may block or take locks
// without holding up a command or a thread that waits for one. They run one at a time, in order,
// except that a slow one does not delay the next for long.
#pragma once

#include <atomic>
#include <chrono>
#include <cstdint>
#include <memory>

namespace cpudev::opencl {

/// Counts the callbacks of one context. It changes only under the callback threads' lock.
struct CallbackTally {
  std::atomic<std::uint64_t> due{0};
  /// The callbacks that have returned, or that await_callbacks() has given up on.
  std::atomic<std::uint64_t> settled{0};
  /// The number of the last callback that await_callbacks() gave up on.
  std::uint64_t given_up = 0;
  std::chrono::steady_clock::time_point short_timeout_until{};
  /// The set of threads that holds its unsettled calls. A forked child has a different set.
  const void *owner = nullptr;
};

/// A node of the queue of callbacks. Its owner provides it, so that queueing a call cannot fail.
struct DeferredCall {
  /// The function may destroy this node.
  void (*function)(void *) noexcept = nullptr;
  void *argument = nullptr;
  std::shared_ptr<CallbackTally> tally{};
  std::uint64_t number = 0;
  DeferredCall *next = nullptr;
};

/// Starts the first callback thread from the application's thread, so that it does not inherit a
/// worker's affinity or signal mask.
void prepare_for_callbacks();

/// Has a callback thread make the call. If the process can start no thread, the caller makes it.
void defer(DeferredCall &call) noexcept;

/// The slow path of await_callbacks().
[[gnu::cold]] void await_unsettled(const std::shared_ptr<CallbackTally> &tally,
                                   std::uint64_t due) noexcept;

/// Many programs expect a callback to have run once they have waited for its event, though OpenCL
/// does not promise it. This waits for the callbacks that are due, as long as they keep returning.
inline void await_callbacks(const std::shared_ptr<CallbackTally> &tally) noexcept {
  if (const std::uint64_t due = tally->due; tally->settled < due) [[unlikely]] {
    await_unsettled(tally, due);
  }
}

} // namespace cpudev::opencl
