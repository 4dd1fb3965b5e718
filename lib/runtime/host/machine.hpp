#pragma once

#include "host/build_paths.hpp"
#include "host/check_settings.hpp"
#include "host/matrix.hpp"
#include "host/threads.hpp"
#include "host/topology.hpp"
#include "os/hwloc.hpp"
#include "os/lazy.hpp"
#include "target/isa.hpp"
#include "target/sub_groups.hpp"

namespace cpudev::host {

inline constexpr std::uint32_t usual_line_size = 64;

/// The facts that come from hwloc, which takes milliseconds to load. Launches need none of them.
struct Layout {
  /// The whole machine, with the CPUs and nodes that this process may not use.
  os::HwlocTopology hwloc;
  /// The root device's CPUs.
  Topology topology;
  std::vector<std::uint64_t> huge_page_sizes;
  /// Used if the topology lacks the figure.
  std::uint32_t fallback_mhz = 0;
};

/// All that discovery finds. If hwloc describes another machine, these are that machine's facts,
/// except for the instruction set, the page size and the threads that launches get, which are
/// always the host's.
struct Machine {
  /// `onetbb_limit` is the most threads that the host's oneTBB allows, if it has one.
  Machine(Settings chosen, std::optional<std::uint32_t> onetbb_limit);

  /// The first call loads the layout, and may throw.
  const Layout &layout() const {
    return layout_.get([this] { return lay_out(os::load_topology(settings, cpu_numbers)); });
  }

  /// The first call searches for the paths.
  const BuildPaths &build_paths() const {
    return build_paths_.get([this] { return BuildPaths::find(settings); });
  }
  bool has_compiler() const { return !build_paths().compiler.empty(); }
  bool runs_spirv() const { return !build_paths().spirv_translator.empty(); }

  /// Asks the kernel again whether every helper could start, with plenty to spare.
  bool has_ample_room_for_threads() const;

  /// Asks the kernel at each call. Nothing if the kernel does not report it.
  std::optional<std::uint64_t> free_memory() const;

  /// In bytes; 0 if the size of memory is unknown.
  std::uint64_t largest_allocation() const noexcept {
    return std::min<std::uint64_t>(memory_size, PTRDIFF_MAX);
  }

  Settings settings;
  /// For kernels that require none.
  std::uint32_t sub_group_size = target::read_sub_group_setting(settings.read);
  CheckSettings checking{settings.read};
  bool is_this_system = true;
  Cgroups cgroups;

  target::Isa isa;
  // These follow from the instruction set, but take too long to work out for each query.
  std::string feature_names = isa.feature_names();
  std::string target_name = isa.best_base_name();
  std::uint32_t x86_64_level = isa.x86_64_level();
  std::vector<cpudev_matrix_combination> matrix_combinations = host::matrix_combinations(isa);

  target::CpuIdentity identity;
  target::Architecture architecture = target::Architecture::other;

  /// The root device's CPUs, ascending.
  std::vector<std::uint32_t> cpu_numbers;
  /// Whether `cpu_numbers` leaves out some CPUs on which an unbound thread could run.
  bool needs_binding = false;
  ThreadCount compute_units;
  std::uint32_t launch_threads = 1;
  std::uint32_t helpers = 0;
  /// Whether the limits left room for a thread beside the helpers.
  bool has_spare_thread = false;

  // Each is 0 if unknown, or if there is no such limit.
  CpuQuota cpu_quota{};
  std::uint64_t memory_limit = 0;
  std::uint64_t memory_size = 0;

  /// Used if the topology lacks the figure.
  std::uint32_t fallback_line_size = usual_line_size;

  std::size_t page_size = 0;
  std::size_t timer_resolution_ns = 0;
  bool corrects_errors = false;

private:
  CpuCounts find_host_cpus(const std::vector<std::uint32_t> &mask);
  CpuCounts find_described_cpus(hwloc_topology_t hwloc, const std::vector<std::uint32_t> &mask);
  void count_threads(const CpuCounts &cpus, std::size_t in_mask,
                     std::optional<std::uint32_t> onetbb_limit);
  void find_identity();
  void find_memory();
  Layout lay_out(os::HwlocTopology hwloc) const;

  os::Lazy<Layout> layout_;
  os::Lazy<BuildPaths> build_paths_;
};

} // namespace cpudev::host
