#pragma once

#include <bit>
#include <cstdint>

namespace cpudev {

/// Cannot overflow, and spares the division where the divisor is a power of two, as most are.
constexpr std::uint64_t divide_up(std::uint64_t value, std::uint64_t divisor) noexcept {
  if (value == 0) {
    return 0;
  }
  const bool is_power_of_two = (divisor & (divisor - 1)) == 0;
  return (is_power_of_two ? (value - 1) >> std::countr_zero(divisor) : (value - 1) / divisor) + 1;
}

constexpr std::uint64_t round_up(std::uint64_t value, std::uint64_t power_of_two) noexcept {
  return (value + power_of_two - 1) & ~(power_of_two - 1);
}

} // namespace cpudev
