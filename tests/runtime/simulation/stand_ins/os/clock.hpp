// Found before lib/os/clock.hpp.
#pragma once

#include "machine.hpp"

namespace cpudev::os {

inline std::uint64_t now_ns() noexcept {
  simulation::compute(20);
  return simulation::now_ns();
}

inline std::uint64_t rough_ns() noexcept { return now_ns(); }
inline std::uint64_t thread_cpu_ns() noexcept { return simulation::cpu_ns(); }

} // namespace cpudev::os
