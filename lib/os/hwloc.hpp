// Owners of hwloc's objects.
#pragma once

#include "support/settings.hpp"

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include <hwloc.h>

namespace cpudev::os {

struct HwlocDeleter {
  void operator()(hwloc_topology_t topology) const noexcept { hwloc_topology_destroy(topology); }
  void operator()(hwloc_bitmap_t bitmap) const noexcept { hwloc_bitmap_free(bitmap); }
};

using HwlocBitmap = std::unique_ptr<hwloc_bitmap_s, HwlocDeleter>;
using HwlocTopology = std::unique_ptr<hwloc_topology, HwlocDeleter>;

HwlocBitmap make_bitmap(std::span<const std::uint32_t> bits);

/// The set bits of a finite bitmap, ascending.
std::vector<std::uint32_t> bits_of(hwloc_const_bitmap_t bitmap);

/// Loads this machine, or the one that the settings describe, including the CPUs and nodes that a
/// cgroup forbids. It moves no thread and touches no device. `cpus` are those that the process may
/// use.
HwlocTopology load_topology(const Settings &settings, std::span<const std::uint32_t> cpus);

} // namespace cpudev::os
