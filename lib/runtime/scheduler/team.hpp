#pragma once

#include "os/affinity.hpp"
#include "support/ref.hpp"

#include <cstdint>

namespace cpudev::scheduler {

inline constexpr std::uint32_t default_spin_us = 50;

/// The threads that may run one launch: how many, where, and how long they spin for more.
struct Team {
  std::uint32_t threads = 1;
  std::uint32_t spin_ns = default_spin_us * 1000;
  /// Null if the threads need no binding.
  Ref<const os::CpuMask> cpus;
  /// The most items, or work-groups, in one call of a loop's body or a kernel.
  std::uint64_t max_range = UINT64_MAX;

  /// This team with the API's caps applied; a cap of zero changes nothing. Throws past a limit.
  Team capped(std::uint32_t max_threads, std::uint32_t spin_us) const;
};

} // namespace cpudev::scheduler
