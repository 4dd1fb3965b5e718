#include "host/machine.hpp"

#include "host/described_cpu.hpp"
#include "host/system.hpp"
#include "os/affinity.hpp"
#include "os/process.hpp"

#include <algorithm>
#include <bit>

namespace cpudev::host {
namespace {

using CpuNumbers = std::vector<std::uint32_t>;

CpuNumbers within_setting(const CpuNumbers &usable, const std::optional<CpuList> &setting) {
  CpuNumbers kept = usable;
  std::erase_if(kept, [&](std::uint32_t cpu) { return setting && !setting->contains(cpu); });
  if (kept.empty()) {
    fail(CPUDEV_ERROR_INVALID_SETTING,
         "CPUDEV_CPUS names none of the CPUs that this process may use: ", CpuList::format(usable));
  }
  return kept;
}

ThreadLimits thread_limits(const Cgroups &cgroups, std::size_t cpus,
                           std::optional<std::uint32_t> onetbb, std::uint32_t wanted) {
  const auto user_limit = os::user_thread_limit();
  return {cgroups.cpu_quota(), cpus, onetbb, cgroups.thread_room(),
          user_limit ? user_thread_room(os::system_files(), os::real_user_id(), *user_limit, wanted)
                     : std::nullopt};
}

} // namespace

Machine::Machine(Settings chosen, std::optional<std::uint32_t> onetbb_limit)
    : settings(std::move(chosen)), cgroups(os::system_files()),
      isa(target::Isa::from(os::capture_cpu_report()).lowered_to(settings.max_isa)),
      page_size(os::system_page_size()), timer_resolution_ns(os::clock_resolution_ns()) {
  const CpuNumbers mask = os::CpuMask::of_main_thread().cpus();
  if (settings.redirects_hwloc || mask.empty()) {
    // Only hwloc can tell which CPUs there are, so the layout cannot wait.
    os::HwlocTopology hwloc = os::load_topology(settings, mask);
    is_this_system = hwloc_topology_is_thissystem(hwloc.get()) != 0;
    count_threads(find_described_cpus(hwloc.get(), mask), mask.size(), onetbb_limit);
    layout_.get([&] { return lay_out(std::move(hwloc)); });
  } else {
    count_threads(find_host_cpus(mask), mask.size(), onetbb_limit);
  }
  find_identity();
  find_memory();
}

CpuCounts Machine::find_host_cpus(const CpuNumbers &mask) {
  cpu_numbers = within_setting(mask, settings.cpus);
  const std::size_t online = std::max(online_cpu_count(os::system_files()), mask.size());
  const std::size_t in_cpuset =
      online > mask.size() ? cgroups.cpuset_size().value_or(online) : online;
  return {online, std::clamp(in_cpuset, mask.size(), online), mask.size(), cpu_numbers.size()};
}

CpuCounts Machine::find_described_cpus(hwloc_topology_t hwloc, const CpuNumbers &mask) {
  CpuNumbers allowed = os::bits_of(hwloc_topology_get_topology_cpuset(hwloc));
  const std::size_t all = allowed.size();
  std::erase_if(allowed, [&](std::uint32_t cpu) {
    return hwloc_bitmap_isset(hwloc_topology_get_allowed_cpuset(hwloc), cpu) == 0;
  });
  CpuNumbers usable = allowed;
  if (is_this_system && !mask.empty()) {
    std::erase_if(usable,
                  [&](std::uint32_t cpu) { return !std::ranges::binary_search(mask, cpu); });
    // If the description has none of the mask's CPUs, the mask is used.
    usable = usable.empty() ? mask : usable;
  }
  cpu_numbers = within_setting(usable, settings.cpus);
  return {std::max(all, usable.size()), std::max(allowed.size(), usable.size()), usable.size(),
          cpu_numbers.size()};
}

void Machine::count_threads(const CpuCounts &cpus, std::size_t in_mask,
                            std::optional<std::uint32_t> onetbb_limit) {
  compute_units = wanted_threads(cpus, settings);
  const std::size_t host_cpus = in_mask != 0 ? in_mask : is_this_system ? cpus.in_affinity_mask : 1;
  const ThreadLimits limits = thread_limits(cgroups, host_cpus, onetbb_limit, compute_units.count);
  if (is_this_system) {
    needs_binding = cpu_numbers.size() < std::max(in_mask, cpus.in_affinity_mask);
    cpu_quota = limits.quota.value_or(CpuQuota{});
    compute_units = allowed_threads(compute_units, limits);
    launch_threads = compute_units.count;
  } else {
    launch_threads = std::min(allowed_threads(compute_units, limits).count,
                              settings.num_threads.value_or(static_cast<std::uint32_t>(host_cpus)));
  }
  helpers = helper_count(launch_threads, limits);
  has_spare_thread = limits.has_room_for(helpers + 1);
}

bool Machine::has_ample_room_for_threads() const {
  // oneTBB may start a worker for each CPU, and other code starts threads and processes meanwhile.
  constexpr std::uint32_t margin = 128;
  const auto wanted = static_cast<std::uint32_t>(
      std::max<std::size_t>(launch_threads, online_cpu_count(os::system_files())) + margin);
  return !os::address_space_limit() &&
         thread_limits(cgroups, 0, std::nullopt, wanted).has_room_for(wanted);
}

Layout Machine::lay_out(os::HwlocTopology hwloc) const {
  Layout found;
  // hwloc reads its variables as it loads, so one that was set since discovery can mislead it.
  if (is_this_system && hwloc_topology_is_thissystem(hwloc.get()) == 0) {
    found.topology = Topology::bare(cpu_numbers);
  } else {
    found.topology = Topology::of(hwloc.get(), cpu_numbers);
    found.huge_page_sizes = huge_page_sizes(hwloc.get());
  }
  if (is_this_system) {
    found.fallback_mhz = isa.identity.max_mhz;
    if (found.fallback_mhz == 0 && found.topology.max_mhz == 0) {
      found.fallback_mhz = kernel_clock_mhz(os::system_files());
    }
  }
  found.hwloc = std::move(hwloc);
  return found;
}

void Machine::find_identity() {
  if (is_this_system) {
    identity = isa.identity;
    architecture = isa.architecture;
    for (const std::uint32_t line : {identity.cache_line, os::cache_line_size()}) {
      fallback_line_size = std::has_single_bit(line) ? line : fallback_line_size;
    }
  } else {
    const os::CpuReport report = described_cpu_report(layout().hwloc.get());
    identity = target::identify_cpu(report);
    architecture = report.architecture;
  }
  if (identity.brand.empty()) {
    identity.brand = described_cpu_brand(layout().hwloc.get());
  }
}

void Machine::find_memory() {
  if (is_this_system) {
    memory_limit = cgroups.memory_limit().value_or(0);
    memory_size = os::physical_memory();
    for (const std::uint64_t limit :
         {memory_limit, os::address_space_limit().value_or(0), os::data_limit().value_or(0)}) {
      if (limit != 0 && (memory_size == 0 || limit < memory_size)) {
        memory_size = limit;
      }
    }
    corrects_errors = memory_corrects_errors(os::system_files());
  } else {
    memory_size = hwloc_get_root_obj(layout().hwloc.get())->total_memory;
  }
  memory_size = std::min<std::uint64_t>(memory_size, SIZE_MAX);
}

std::optional<std::uint64_t> Machine::free_memory() const {
  if (!is_this_system) {
    return std::nullopt;
  }
  const auto in_machine = available_memory(os::system_files());
  const auto in_cgroup = cgroups.memory_room();
  const auto in_process = mapping_room(os::system_files());
  if (!in_machine && !in_cgroup && !in_process) {
    return std::nullopt;
  }
  return std::min({in_machine.value_or(UINT64_MAX), in_cgroup.value_or(UINT64_MAX),
                   in_process.value_or(UINT64_MAX), memory_size});
}

} // namespace cpudev::host
