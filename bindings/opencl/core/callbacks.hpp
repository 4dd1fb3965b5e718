// The application's callbacks run on threads of the driver's, where they may block or take locks
// without holding up a command or a thread that waits for one. They run one at a time, in order,
// except that one which takes long is overtaken.
#pragma once

#include <atomic>
#include <chrono>
#include <cstdint>
#include <memory>

namespace cpudev::opencl {

/// Counts the callbacks of one context. It changes only under the callback threads' lock.
struct CallbackTally {
  std::atomic<std::uint64_t> due{0};
  /// Those that have returned, or that await_callbacks() has given up on.
  std::atomic<std::uint64_t> settled{0};
  /// The number of the last one that it gave up on.
  std::uint64_t given_up = 0;
  std::chrono::steady_clock::time_point impatient_until{};
  /// The threads that have its unsettled calls, which in a forked child are not the current ones.
  const void *owner = nullptr;
};

/// A place in the line of callbacks. Its owner provides it, so that joining the line cannot fail.
struct DeferredCall {
  /// May destroy this object.
  void (*function)(void *) noexcept = nullptr;
  void *argument = nullptr;
  std::shared_ptr<CallbackTally> tally{};
  std::uint64_t number = 0;
  DeferredCall *next = nullptr;
};

/// Starts the first thread from the caller's, so that it inherits nothing from a helper.
void prepare_for_callbacks();

/// Has a callback thread make the call. Where the process can start none, makes it now.
void defer(DeferredCall &call) noexcept;

/// Many programs expect a callback to have run once they have waited for its event, though OpenCL
/// does not promise it. This waits for the callbacks now due, for as long as they keep returning.
void await_callbacks(const std::shared_ptr<CallbackTally> &tally) noexcept;

} // namespace cpudev::opencl
