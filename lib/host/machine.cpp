#include "host/machine.hpp"

#include "host/described_cpu.hpp"
#include "host/system.hpp"
#include "os/affinity.hpp"
#include "os/process.hpp"

#include <algorithm>
#include <bit>

namespace cpudev::host {
namespace {

/// The CPUs of the mask. It is believed over a topology that knows none of them, or nothing but a
/// count: hwloc numbers such CPUs from 0, whatever their real numbers.
Topology within_mask(Topology allowed, const std::vector<std::uint32_t> &mask) {
  if (mask.empty() || mask == allowed.cpu_numbers) {
    return allowed;
  }
  const CpuPositions positions =
      allowed.select([&](std::uint32_t cpu) { return std::ranges::binary_search(mask, cpu); });
  const bool only_counted = allowed.cores == 0 && positions.size() < mask.size();
  return positions.empty() || only_counted ? Topology::bare(mask) : allowed.subset(positions);
}

Topology within_setting(const Topology &usable, const CpuList &setting) {
  const CpuPositions positions =
      usable.select([&](std::uint32_t cpu) { return setting.contains(cpu); });
  if (positions.empty()) {
    fail(CPUDEV_ERROR_INVALID_SETTING,
         "CPUDEV_CPUS names none of the CPUs that this process may use: ",
         CpuList::format(usable.cpu_numbers));
  }
  return usable.subset(positions);
}

ThreadLimits thread_limits(const Cgroups &cgroups, std::uint32_t backend, std::uint32_t wanted) {
  const auto user_limit = os::user_thread_limit();
  return {cgroups.cpu_quota(), backend, cgroups.thread_room(),
          user_limit ? user_thread_room(os::system_files(), os::real_user_id(), *user_limit, wanted)
                     : std::nullopt};
}

} // namespace

Machine::Machine(const Settings &settings, std::uint32_t backend_thread_limit)
    : cgroups(os::system_files()),
      isa(Isa::from(os::capture_cpu_report()).lowered_to(settings.max_isa)),
      page_size(os::system_page_size()), timer_resolution_ns(os::clock_resolution_ns()),
      trace_path(settings.trace) {
  const std::vector<std::uint32_t> mask = os::CpuMask::of_main_thread().cpus();
  hwloc = os::load_topology(settings, mask);
  is_this_system = hwloc_topology_is_thissystem(hwloc.get()) != 0;
  find_cpus(settings, mask, backend_thread_limit);
  find_identity();
  find_memory();
}

void Machine::find_cpus(const Settings &settings, const std::vector<std::uint32_t> &mask,
                        std::uint32_t backend_thread_limit) {
  topology = Topology::of(hwloc.get());
  const std::size_t in_cpuset = topology.cpus.size();
  if (is_this_system) {
    topology = within_mask(std::move(topology), mask);
  }
  const std::size_t in_mask = topology.cpus.size();
  if (settings.cpus) {
    topology = within_setting(topology, *settings.cpus);
  }
  const std::size_t in_machine = hwloc_get_nbobjs_by_type(hwloc.get(), HWLOC_OBJ_PU);
  compute_units = wanted_threads(
      {std::max(in_machine, in_mask), std::max(in_cpuset, in_mask), in_mask, topology.cpus.size()},
      settings);

  const ThreadLimits limits = thread_limits(cgroups, backend_thread_limit, compute_units.count);
  if (is_this_system) {
    needs_binding = topology.cpus.size() < std::max(mask.size(), in_mask);
    cpu_quota = limits.quota.value_or(CpuQuota{});
    compute_units = allowed_threads(compute_units, limits);
    launch_threads = compute_units.count;
  } else {
    const auto host_cpus = static_cast<std::uint32_t>(std::max<std::size_t>(mask.size(), 1));
    launch_threads = std::min(allowed_threads(compute_units, limits).count,
                              settings.num_threads.value_or(host_cpus));
  }
  helpers = helper_count(launch_threads, limits);
}

void Machine::find_identity() {
  if (is_this_system) {
    identity = isa.identity;
    architecture = isa.architecture;
    for (const std::uint32_t line : {identity.cache_line, os::cache_line_size()}) {
      fallback_line_size = std::has_single_bit(line) ? line : fallback_line_size;
    }
    fallback_mhz = identity.max_mhz;
    if (fallback_mhz == 0 && topology.max_mhz == 0) {
      fallback_mhz = kernel_clock_mhz(os::system_files());
    }
  } else {
    const os::CpuReport report = described_cpu_report(hwloc.get());
    identity = identify_cpu(report);
    architecture = report.architecture;
  }
  if (identity.brand.empty()) {
    identity.brand = described_cpu_brand(hwloc.get());
  }
}

void Machine::find_memory() {
  huge_page_sizes = host::huge_page_sizes(hwloc.get());
  if (is_this_system) {
    memory_limit = cgroups.memory_limit().value_or(0);
    memory_size = os::physical_memory();
    if (memory_limit != 0 && (memory_size == 0 || memory_limit < memory_size)) {
      memory_size = memory_limit;
    }
    corrects_errors = memory_corrects_errors(os::system_files());
  } else {
    memory_size = hwloc_get_root_obj(hwloc.get())->total_memory;
  }
  memory_size = std::min<std::uint64_t>(memory_size, SIZE_MAX);
}

std::optional<std::uint64_t> Machine::free_memory() const {
  if (!is_this_system) {
    return std::nullopt;
  }
  const auto in_machine = available_memory(os::system_files());
  const auto in_cgroup = cgroups.memory_room();
  if (!in_machine && !in_cgroup) {
    return std::nullopt;
  }
  return std::min({in_machine.value_or(UINT64_MAX), in_cgroup.value_or(UINT64_MAX), memory_size});
}

} // namespace cpudev::host
