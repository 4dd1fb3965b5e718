#pragma once

#include "scheduler/completion_signal.hpp"
#include "scheduler/placement.hpp"

#include <cpudev/parallel_for.h>

namespace cpudev::scheduler {

/// A loop to spread over cores.
struct Range {
  cpudev_range_fn fn = nullptr;
  void *user = nullptr;
  std::uint64_t count = 0;
  /// Calls start on multiples of this. Zero leaves the choice to the scheduler.
  std::uint64_t grain = 0;
  /// Loops with the same identity and a similar count are expected to take a similar time.
  std::uint64_t identity = reinterpret_cast<std::uintptr_t>(fn);
  /// For a failure's message: the kernel's name, or null for a plain function.
  const char *name = nullptr;
  bool flush_to_zero = false;
  /// The items are a transfer's bytes, to which Team::max_range does not apply.
  bool counts_bytes = false;
};

inline constexpr std::uint32_t never_cancelled = 0;

/// The team, the thread and the command for which a loop runs.
struct Context {
  const Team &team;
  Placement &placement;
  /// Nonzero once the work is cancelled. Kernels read it too, so it is no std::atomic.
  const std::uint32_t *cancelled = &never_cancelled;
  /// Lets the command's waiters find its job; see help_with().
  CompletionSignal *completion = nullptr;
  /// The caller records the work in the trace, so a loop need not.
  bool is_traced = false;
};

inline bool is_set(const std::uint32_t *flag) noexcept {
  return __atomic_load_n(flag, __ATOMIC_RELAXED) != 0;
}

/// Covers the range exactly once, on the calling thread and on as many helpers as pay off. Returns
/// when no call is running. After a cancellation it succeeds without having covered everything.
Outcome run(const Context &context, const Range &range) noexcept;

} // namespace cpudev::scheduler
