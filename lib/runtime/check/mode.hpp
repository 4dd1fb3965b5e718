// Whether anything in the process may be checked.
#pragma once

#include <atomic>

namespace cpudev::check {

inline constinit std::atomic<bool> has_started{false};

/// Turns true for good with CPUDEV_CHECK, or with the first checked kernel. Until then, launches,
/// transfers and allocations do nothing for the checks.
inline bool is_on() noexcept { return has_started.load(std::memory_order_relaxed); }

/// Whether an extent has ever had undefined bytes, so that transfers must keep its shadow.
inline constinit std::atomic<bool> has_had_shadows{false};

inline bool keeps_shadows() noexcept { return has_had_shadows.load(std::memory_order_relaxed); }

} // namespace cpudev::check
