// The application's callbacks run on threads of the driver's, where they may block or take locks
// without holding up a command or a thread that waits for one. They run one at a time, in order,
// except that one which takes long is overtaken.
#pragma once

#include <atomic>
#include <cstdint>
#include <memory>

namespace cpudev::opencl {

/// The callbacks of one context that have fallen due, and those that have returned.
struct CallbackTally {
  std::atomic<std::uint64_t> due{0};
  std::atomic<std::uint64_t> done{0};
  /// One of them has outlasted the patience of await_callbacks().
  std::atomic<bool> has_blocked{false};
};

/// A place in the line of callbacks. Its owner provides it, so that joining the line cannot fail.
struct DeferredCall {
  /// May destroy this object.
  void (*function)(void *) noexcept = nullptr;
  void *argument = nullptr;
  std::shared_ptr<CallbackTally> tally{};
  DeferredCall *next = nullptr;
};

/// Starts the first thread from the caller's, so that it inherits nothing from a helper.
void prepare_for_callbacks();

/// Has a callback thread make the call. Where the process can start none, makes it now.
void defer(DeferredCall &call) noexcept;

/// Many programs expect a callback to have run once they have waited for its event, though OpenCL
/// does not promise it. This gives the callbacks now due a moment to return, until one has blocked.
void await_callbacks(const std::shared_ptr<CallbackTally> &tally) noexcept;

} // namespace cpudev::opencl
