// The sizes of sub-groups. They are the same on every CPU, so that a program's results are too.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

namespace cpudev {
class SettingReader;
} // namespace cpudev

namespace cpudev::target {

inline constexpr std::array<std::uint32_t, 5> sub_group_sizes{4, 8, 16, 32, 64};
inline constexpr std::uint32_t largest_sub_group = sub_group_sizes.back();
/// One register of floats with AVX-512, and two, which hide each other's latency, with AVX2.
inline constexpr std::uint32_t default_sub_group_size = 16;
inline constexpr const char *sub_group_sizes_in_words = "4, 8, 16, 32 or 64";

constexpr bool is_sub_group_size(std::uint64_t size) noexcept {
  return std::ranges::count(sub_group_sizes, size) != 0;
}

/// That of CPUDEV_SUB_GROUP_SIZE, or else the default. Throws for a bad value.
std::uint32_t read_sub_group_setting(const SettingReader &read);

} // namespace cpudev::target
