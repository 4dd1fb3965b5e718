#pragma once

#include <cpudev/topology.h>

#include <cstdint>
#include <span>
#include <vector>

#include <hwloc.h>

namespace cpudev::host {

/// Positions in Topology::cpus, ascending.
using CpuPositions = std::vector<std::uint32_t>;

/// The member of a CPU's record that names something it shares, such as its core.
using Sharing = std::uint32_t cpudev_cpu::*;

/// A set of CPUs with their cores, caches and nodes, as the records that queries return. hwloc's
/// tree is read once; a subset is then cut from these tables, in time that depends only on its
/// size.
struct Topology {
  /// The CPUs of these ascending numbers, with the nodes that hwloc says are allowed. If hwloc does
  /// not know them all, the result is that of bare().
  static Topology of(hwloc_topology_t machine, std::span<const std::uint32_t> numbers);

  /// CPUs of which only the numbers are known.
  static Topology bare(std::span<const std::uint32_t> numbers);

  /// `positions` is not empty.
  Topology subset(const CpuPositions &positions) const;

  /// The CPUs whose numbers `wanted` accepts.
  template <class Predicate> CpuPositions select(Predicate wanted) const {
    CpuPositions positions;
    for (std::uint32_t i = 0; i < cpus.size(); ++i) {
      if (wanted(cpus[i].os_index)) {
        positions.push_back(i);
      }
    }
    return positions;
  }

  /// The CPUs grouped by the core, cache or node that they share. CPUs that have none are left out.
  std::vector<CpuPositions> group_by(Sharing shared) const;

  /// Whether group_by() would give more than one group.
  bool is_split_by(Sharing shared) const noexcept;

  /// In hwloc's order, which keeps neighbours together.
  std::vector<cpudev_cpu> cpus;
  std::vector<std::uint32_t> cpu_numbers;
  std::vector<cpudev_cache> caches;
  std::vector<cpudev_numa_node> numa_nodes;
  /// For each node, the next that is local to the same CPUs, such as their high-bandwidth memory.
  std::vector<std::uint32_t> next_local_node;
  std::vector<std::uint64_t> numa_distances;
  std::vector<cpudev_core_kind> core_kinds;

  // Each is 0 if unknown.
  std::uint32_t packages = 0;
  std::uint32_t cores = 0;
  std::uint32_t threads_per_core = 0;
  std::uint32_t line_size = 0;
  std::uint32_t max_mhz = 0;
  std::uint64_t last_level_cache_size = 0;
};

/// The sizes of page above the smallest, ascending.
std::vector<std::uint64_t> huge_page_sizes(hwloc_topology_t machine);

} // namespace cpudev::host
