// What a specialized form of a kernel knows of its launches. The library works it out from a
// launch, and cpudev-cc compiles for it.
//
// A launch has a shape only if all its ids are below 2^31, and, where `local_size` is given, all
// its groups are whole.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace cpudev::target {

/// An axis with fewer groups or work-items than this would leave most lanes of a vector idle.
inline constexpr std::uint64_t shortest_long_axis = 8;
/// A shape does not tell apart the lengths from this one on.
inline constexpr std::uint32_t longest_known_axis = 32;

struct LaunchShape {
  /// Reads text(). Nothing if it is malformed, or describes no launch.
  static std::optional<LaunchShape> parse(std::string_view text);
  /// As in "rank=2,local=1x32x1,length=32x4x1,many=1,offset=0,local-bytes=512x64".
  std::string text() const;

  bool has_local_size() const noexcept { return local_size[0] != 0; }
  /// Whether it has one axis, whose length is known and gives each thread a few work-items.
  bool is_short() const noexcept {
    return rank == 1 && length[0] > 1 && length[0] < longest_known_axis;
  }
  bool operator==(const LaunchShape &) const = default;

  std::uint32_t rank = 1;
  /// All zero for a kernel that cannot tell groups apart, and so serves any.
  std::array<std::uint32_t, 3> local_size{};
  /// About how many groups each axis has, or work-items if there is no `local_size`. With one axis,
  /// a short length is that for each thread. It is only a hint: the code is right for every length.
  std::array<std::uint32_t, 3> length{1, 1, 1};
  /// Whether each thread has enough groups to give every lane one. It too is only a hint.
  bool has_many_groups = false;
  /// Whether the global offset may be other than zero.
  bool has_offset = false;
  /// The size of each local-memory argument, in the order of the parameters.
  std::vector<std::uint64_t> local_bytes;
  /// The bits of each image argument's format, and then those of each sampler argument. The text
  /// ends in ",images=" and these, if there are any.
  std::vector<std::uint64_t> image_modes;
};

} // namespace cpudev::target
