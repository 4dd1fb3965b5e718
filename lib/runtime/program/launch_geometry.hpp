#pragma once

#include "program/kernel.hpp"

#include <cpudev/launch.h>

namespace cpudev::program {

/// A launch's work-items and groups, checked. Axes beyond the rank have size 1.
struct Geometry {
  using Axes = std::array<std::uint64_t, 3>;

  /// `threads` guides the group size, where that is the library's to choose, and so do the needs of
  /// `form`.
  Geometry(const cpudev_launch &launch, const Kernel &kernel, const Form &form,
           std::uint32_t threads);

  Axes global_offset{0, 0, 0};
  Axes global_size{1, 1, 1};
  Axes group_count{1, 1, 1};
  std::array<std::uint32_t, 3> local_size{1, 1, 1};
  std::uint32_t rank;

  std::uint64_t groups() const noexcept { return group_count[0] * group_count[1] * group_count[2]; }
  std::uint32_t items_per_group() const noexcept {
    return local_size[0] * local_size[1] * local_size[2];
  }
};

} // namespace cpudev::program
