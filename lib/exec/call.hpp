// One call of a range function, and turning its failure into an Outcome.
#pragma once

#include "exec/range.hpp"

namespace cpudev::exec {

/// Keeps the reason for the failure that the calling thread's user code is about to return.
std::int32_t give_reason(const char *reason) noexcept;

[[gnu::cold]] Outcome returned_failure(const char *name, std::int32_t result) noexcept;
[[gnu::cold]] Outcome thrown_failure(const char *name) noexcept;

/// Call this inside a UserCallScope. Returns false after storing a failure. `name` is a
/// reference so that its cache line is fetched only then.
inline bool call(cpudev_range_fn fn, void *user, const char *const &name, std::uint64_t begin,
                 std::uint64_t end, Outcome &failure) noexcept {
  try {
    const std::int32_t result = fn(user, begin, end);
    if (result == 0) [[likely]] {
      return true;
    }
    failure = returned_failure(name, result);
  } catch (...) {
    failure = thrown_failure(name);
  }
  return false;
}

} // namespace cpudev::exec
