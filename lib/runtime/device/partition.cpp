#include "device/partition.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <numeric>

namespace cpudev::device {
namespace {

using host::CpuPositions;
using Properties = std::span<const cpudev_partition_property>;

struct Domain {
  cpudev_affinity_domain flag;
  host::Sharing shared;
  const char *name;
};

/// In the order in which "next partitionable" tries them, which is that of their flags.
constexpr std::array<Domain, 5> domains{{
    {CPUDEV_AFFINITY_DOMAIN_NUMA, &cpudev_cpu::numa_node, "NUMA node"},
    {CPUDEV_AFFINITY_DOMAIN_L4_CACHE, &cpudev_cpu::l4_cache, "L4 cache"},
    {CPUDEV_AFFINITY_DOMAIN_L3_CACHE, &cpudev_cpu::l3_cache, "L3 cache"},
    {CPUDEV_AFFINITY_DOMAIN_L2_CACHE, &cpudev_cpu::l2_cache, "L2 cache"},
    {CPUDEV_AFFINITY_DOMAIN_L1_CACHE, &cpudev_cpu::l1_cache, "L1 cache"},
}};

/// A device may have more threads than CPUs, but each unit of a sub-device needs its own CPU.
std::uint32_t units(const Device &device) {
  return std::min(device.compute_units().count,
                  static_cast<std::uint32_t>(device.topology().cpus.size()));
}

bool splits_by_core_kind(const Device &device) {
  return divisible_units(device) != 0 && device.topology().core_kinds.size() > 1;
}

std::string what_would_work(const Device &device) {
  if (divisible_units(device) == 0) {
    return "with one usable CPU, the device cannot be split at all";
  }
  std::string ways =
      concat("it splits equally or by counts, with ", units(device), " compute units in all");
  for (const Domain &domain : domains) {
    if ((usable_domains(device) & domain.flag) != 0) {
      ways += concat(", or by ", domain.name);
    }
  }
  return splits_by_core_kind(device) ? ways + ", or by core kind" : ways;
}

template <class... Parts> [[noreturn]] void refuse(const Device &device, const Parts &...how) {
  fail(CPUDEV_ERROR_DEVICE_PARTITION_FAILED, "the device does not split ", how..., "; ",
       what_would_work(device));
}

void check_form(Properties request) {
  if (request.empty()) {
    fail(CPUDEV_ERROR_INVALID_VALUE, "the request has no properties");
  }
  const auto [scheme, value] = request.front();
  if (scheme < CPUDEV_PARTITION_EQUALLY || scheme > CPUDEV_PARTITION_BY_CORE_KIND) {
    fail(CPUDEV_ERROR_INVALID_VALUE, scheme, " is not a partition scheme");
  }
  for (const cpudev_partition_property &property : request) {
    if (property.scheme != scheme) {
      fail(CPUDEV_ERROR_INVALID_VALUE, "the request mixes schemes ", scheme, " and ",
           property.scheme);
    }
  }
  if (request.size() > 1 && scheme != CPUDEV_PARTITION_BY_COUNTS) {
    fail(CPUDEV_ERROR_INVALID_VALUE, "the request has ", request.size(),
         " properties, but only a split by counts takes more than one");
  }
  if (scheme == CPUDEV_PARTITION_BY_CORE_KIND && value != 0) {
    fail(CPUDEV_ERROR_INVALID_VALUE, "a split by core kind takes the value 0, not ", value);
  }
}

/// Chooses one CPU for each compute unit. If there are more CPUs than units, every core gives one
/// hardware thread before any gives a second.
CpuPositions cpus_to_share_out(const Device &device) {
  const host::Topology &topology = device.topology();
  CpuPositions positions(topology.cpus.size());
  std::iota(positions.begin(), positions.end(), 0);
  if (units(device) < positions.size()) {
    std::vector<std::uint32_t> taken(topology.cores);
    std::vector<std::uint32_t> turn;
    turn.reserve(positions.size());
    for (const cpudev_cpu &cpu : topology.cpus) {
      turn.push_back(cpu.core != CPUDEV_NO_INDEX ? taken[cpu.core]++ : 0);
    }
    std::ranges::sort(positions, {}, [&](std::uint32_t i) { return std::pair(turn[i], i); });
    positions.resize(units(device));
    std::ranges::sort(positions);
  }
  return positions;
}

std::vector<CpuPositions> share_out(const Device &device, const std::vector<std::uint32_t> &sizes) {
  if (divisible_units(device) == 0) {
    refuse(device, "by compute units");
  }
  const CpuPositions cpus = cpus_to_share_out(device);
  std::vector<CpuPositions> parts;
  parts.reserve(sizes.size());
  auto next = cpus.begin();
  for (const std::uint32_t size : sizes) {
    parts.emplace_back(next, next + size);
    next += size;
  }
  return parts;
}

void check_not_empty(const Device &device, std::uint32_t size) {
  if (size == 0) {
    fail(CPUDEV_ERROR_INVALID_DEVICE_PARTITION_COUNT, "a part cannot have 0 compute units; ",
         what_would_work(device));
  }
}

std::vector<CpuPositions> split_equally(const Device &device, std::uint32_t size) {
  check_not_empty(device, size);
  if (size > units(device)) {
    refuse(device, "into parts of ", size, " compute units");
  }
  return share_out(device, std::vector(units(device) / size, size));
}

std::vector<CpuPositions> split_by_counts(const Device &device, Properties request) {
  std::uint64_t total = 0;
  for (const cpudev_partition_property &property : request) {
    check_not_empty(device, property.value);
    total += property.value;
  }
  if (total > units(device)) {
    fail(CPUDEV_ERROR_INVALID_DEVICE_PARTITION_COUNT, "the counts add up to ", total,
         ", more than the device has; ", what_would_work(device));
  }
  std::vector<std::uint32_t> sizes(request.size());
  std::ranges::transform(request, sizes.begin(), &cpudev_partition_property::value);
  return share_out(device, sizes);
}

const Domain &choose_domain(const Device &device, cpudev_affinity_domain wanted) {
  if (!std::has_single_bit(wanted) || wanted > CPUDEV_AFFINITY_DOMAIN_NEXT_PARTITIONABLE) {
    fail(CPUDEV_ERROR_INVALID_VALUE, wanted, " is not one affinity domain");
  }
  const bool any = wanted == CPUDEV_AFFINITY_DOMAIN_NEXT_PARTITIONABLE;
  if ((usable_domains(device) & wanted) == 0) {
    refuse(device, "by ", any ? "any affinity domain" : domains[std::countr_zero(wanted)].name);
  }
  return domains[std::countr_zero(any ? usable_domains(device) : wanted)];
}

} // namespace

cpudev_affinity_domain domains_that_split(const host::Topology &topology) noexcept {
  cpudev_affinity_domain flags = 0;
  for (const Domain &domain : domains) {
    flags |= topology.is_split_by(domain.shared) ? domain.flag : 0;
  }
  return flags;
}

std::uint32_t divisible_units(const Device &device) {
  return units(device) > 1 ? units(device) : 0;
}

cpudev_affinity_domain usable_domains(const Device &device) {
  const cpudev_affinity_domain flags = device.locality().splitting_domains;
  return divisible_units(device) != 0 && flags != 0
             ? flags | CPUDEV_AFFINITY_DOMAIN_NEXT_PARTITIONABLE
             : 0;
}

std::span<const cpudev_partition_scheme> usable_schemes(const Device &device) {
  static constexpr cpudev_partition_scheme with_domains[] = {
      CPUDEV_PARTITION_EQUALLY, CPUDEV_PARTITION_BY_COUNTS, CPUDEV_PARTITION_BY_AFFINITY_DOMAIN,
      CPUDEV_PARTITION_BY_CORE_KIND};
  static constexpr cpudev_partition_scheme without_domains[] = {
      CPUDEV_PARTITION_EQUALLY, CPUDEV_PARTITION_BY_COUNTS, CPUDEV_PARTITION_BY_CORE_KIND};
  if (divisible_units(device) == 0) {
    return {};
  }
  using Schemes = std::span<const cpudev_partition_scheme>;
  const Schemes schemes = usable_domains(device) != 0 ? Schemes(with_domains) : without_domains;
  return splits_by_core_kind(device) ? schemes : schemes.first(schemes.size() - 1);
}

Split plan_split(const Device &device, Properties request) {
  check_form(request);
  std::vector<CpuPositions> parts;
  cpudev_partition_property first = request.front();
  if (first.scheme == CPUDEV_PARTITION_EQUALLY) {
    parts = split_equally(device, first.value);
  } else if (first.scheme == CPUDEV_PARTITION_BY_COUNTS) {
    parts = split_by_counts(device, request);
  } else if (first.scheme == CPUDEV_PARTITION_BY_AFFINITY_DOMAIN) {
    const Domain &domain = choose_domain(device, first.value);
    first.value = domain.flag;
    parts = device.topology().group_by(domain.shared);
  } else if (splits_by_core_kind(device)) {
    parts = device.topology().group_by(&cpudev_cpu::core_kind);
  } else {
    refuse(device, "by core kind");
  }
  std::vector resolved(request.begin(), request.end());
  resolved.front() = first;
  return {std::move(parts), Request::make(std::move(resolved))};
}

std::uint64_t device_from_cpuset(const Device &root_device, hwloc_const_cpuset_t cpuset,
                                 const cpudev_device_options &caps) {
  const host::Topology &topology = root_device.topology();
  if (hwloc_bitmap_iszero(cpuset) != 0 ||
      hwloc_bitmap_isincluded(cpuset, root_device.cpuset()) == 0) {
    std::array<char, 200> given{};
    hwloc_bitmap_list_snprintf(given.data(), given.size(), cpuset);
    fail(CPUDEV_ERROR_INVALID_VALUE, "the cpuset is \"", given.data(),
         "\"; it must hold one or more of CPUs ", CpuList::format(topology.cpu_numbers),
         ", and no other");
  }
  const CpuPositions cpus =
      topology.select([cpuset](std::uint32_t cpu) { return hwloc_bitmap_isset(cpuset, cpu) != 0; });
  if (cpus.size() < topology.cpus.size()) {
    return publish(Ref<Device>::make(root_device, cpus, caps));
  }
  return caps.max_threads == 0 && caps.spin_us == 0 ? handle_id(root_device)
                                                    : publish(Ref<Device>::make(root_device, caps));
}

} // namespace cpudev::device
