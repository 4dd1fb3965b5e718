// Found before lib/os/wait.hpp.
#pragma once

#include "machine.hpp"

namespace cpudev::os {

inline void relax() noexcept { simulation::compute(50); }

inline void sleep_while(const std::atomic<std::uint32_t> &word, std::uint32_t value,
                        std::uint64_t timeout_ns = UINT64_MAX) noexcept {
  simulation::futex_wait(word, value, timeout_ns);
}

inline void wake_one(const std::atomic<std::uint32_t> &word) noexcept {
  simulation::futex_wake(word, 1);
}

inline void wake_all(const std::atomic<std::uint32_t> &word) noexcept {
  simulation::futex_wake(word, UINT32_MAX);
}

inline void sleep_for(std::uint64_t ns) noexcept {
  sleep_while(std::atomic<std::uint32_t>{0}, 0, ns);
}

} // namespace cpudev::os
