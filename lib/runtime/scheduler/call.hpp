// One call of a range function, and turning its failure into an Outcome.
#pragma once

#include "os/fork.hpp"
#include "scheduler/range.hpp"

namespace cpudev::scheduler {

/// Keeps the reason for the failure that the calling thread's user code is about to return.
std::int32_t give_reason(const char *reason) noexcept;

[[gnu::cold]] Outcome returned_failure(const char *name, std::int32_t result) noexcept;
[[gnu::cold]] Outcome forked_failure() noexcept;
[[gnu::cold]] Outcome thrown_failure(const char *name) noexcept;

/// Call this inside a UserCallScope. Returns false after storing a failure. `name` is a reference
/// so that its cache line is fetched only on failure. User code that forks returns in both
/// processes, and the work goes on only in the parent.
inline bool call(cpudev_range_fn fn, void *user, const char *const &name, std::uint64_t begin,
                 std::uint64_t end, Outcome &failure) noexcept {
  const std::uint32_t epoch = os::process_epoch();
  try {
    const std::int32_t result = fn(user, begin, end);
    const bool has_forked = os::process_epoch() != epoch;
    if (result == 0 && !has_forked) [[likely]] {
      return true;
    }
    failure = has_forked ? forked_failure() : returned_failure(name, result);
  } catch (...) {
    failure = thrown_failure(name);
  }
  return false;
}

} // namespace cpudev::scheduler
