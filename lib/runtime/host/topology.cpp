#include "host/topology.hpp"

#include <algorithm>
#include <array>
#include <bit>

namespace cpudev::host {
namespace {

constexpr std::uint32_t none = CPUDEV_NO_INDEX;

/// Nearest first.
constexpr std::array data_caches{&cpudev_cpu::l1_cache, &cpudev_cpu::l2_cache,
                                 &cpudev_cpu::l3_cache, &cpudev_cpu::l4_cache};
constexpr std::array all_caches{&cpudev_cpu::l1i_cache, &cpudev_cpu::l1_cache,
                                &cpudev_cpu::l2_cache, &cpudev_cpu::l3_cache,
                                &cpudev_cpu::l4_cache};

/// The entries of a list that a subset keeps, and where they end up.
class Kept {
public:
  explicit Kept(std::vector<std::uint32_t> positions) : old_(std::move(positions)) {
    std::erase(old_, none);
    std::ranges::sort(old_);
    old_.erase(std::unique(old_.begin(), old_.end()), old_.end());
  }

  std::uint32_t size() const noexcept { return static_cast<std::uint32_t>(old_.size()); }
  const std::vector<std::uint32_t> &old_positions() const noexcept { return old_; }

  std::uint32_t new_position(std::uint32_t old) const noexcept {
    return old == none
               ? none
               : static_cast<std::uint32_t>(std::ranges::lower_bound(old_, old) - old_.begin());
  }

  /// The kept records, with their CPUs yet to be counted.
  template <class Record> std::vector<Record> from(const std::vector<Record> &all) const {
    std::vector<Record> kept;
    kept.reserve(old_.size());
    for (const std::uint32_t position : old_) {
      kept.emplace_back(all[position]).cpu_count = 0;
    }
    return kept;
  }

private:
  std::vector<std::uint32_t> old_;
};

/// Keeps the entries that these members of `cpus` refer to, and the `others`, and renumbers the
/// members to match.
Kept renumber(std::vector<cpudev_cpu> &cpus, std::span<const Sharing> members,
              std::vector<std::uint32_t> others = {}) {
  others.reserve(others.size() + cpus.size() * members.size());
  for (const Sharing member : members) {
    for (const cpudev_cpu &cpu : cpus) {
      others.push_back(cpu.*member);
    }
  }
  Kept kept(std::move(others));
  for (cpudev_cpu &cpu : cpus) {
    for (const Sharing member : members) {
      cpu.*member = kept.new_position(cpu.*member);
    }
  }
  return kept;
}

void keep_cores(Topology &part) {
  part.packages = renumber(part.cpus, std::array{&cpudev_cpu::package}).size();
  part.cores = renumber(part.cpus, std::array{&cpudev_cpu::core}).size();
  std::vector<std::uint32_t> threads(part.cores);
  for (const cpudev_cpu &cpu : part.cpus) {
    if (cpu.core != none) {
      part.threads_per_core = std::max(part.threads_per_core, ++threads[cpu.core]);
    }
  }
}

void keep_core_kinds(const Topology &whole, Topology &part) {
  part.core_kinds = renumber(part.cpus, std::array{&cpudev_cpu::core_kind}).from(whole.core_kinds);
  for (const cpudev_cpu &cpu : part.cpus) {
    if (cpu.core_kind != none) {
      cpudev_core_kind &kind = part.core_kinds[cpu.core_kind];
      ++kind.cpu_count;
      part.max_mhz = std::max(part.max_mhz, kind.max_mhz);
    }
  }
}

void keep_caches(const Topology &whole, Topology &part) {
  part.caches = renumber(part.cpus, all_caches).from(whole.caches);
  std::vector<std::uint32_t> last_levels;
  for (const cpudev_cpu &cpu : part.cpus) {
    for (const Sharing member : all_caches) {
      if (cpu.*member != none) {
        cpudev_cache &cache = part.caches[cpu.*member];
        cache.first_cpu =
            cache.cpu_count++ == 0 ? cpu.os_index : std::min(cache.first_cpu, cpu.os_index);
      }
    }
    std::uint32_t &last = last_levels.emplace_back(none);
    for (const Sharing member : data_caches) {
      last = cpu.*member != none ? cpu.*member : last;
    }
    if (cpu.l1_cache != none && std::has_single_bit(part.caches[cpu.l1_cache].line_size)) {
      part.line_size = std::max(part.line_size, part.caches[cpu.l1_cache].line_size);
    }
  }
  const Kept distinct(std::move(last_levels));
  for (const std::uint32_t position : distinct.old_positions()) {
    part.last_level_cache_size += part.caches[position].size;
  }
}

template <class Visit>
void visit_local_nodes(const Topology &topology, const cpudev_cpu &cpu, Visit visit) {
  for (std::uint32_t node = cpu.numa_node; node != none; node = topology.next_local_node[node]) {
    visit(node);
  }
}

void keep_numa_nodes(const Topology &whole, Topology &part) {
  std::vector<std::uint32_t> local;
  for (const cpudev_cpu &cpu : part.cpus) {
    visit_local_nodes(whole, cpu, [&](std::uint32_t node) { local.push_back(node); });
  }
  const Kept kept = renumber(part.cpus, std::array{&cpudev_cpu::numa_node}, std::move(local));
  part.numa_nodes = kept.from(whole.numa_nodes);
  for (const std::uint32_t from : kept.old_positions()) {
    part.next_local_node.push_back(kept.new_position(whole.next_local_node[from]));
    if (!whole.numa_distances.empty()) {
      for (const std::uint32_t to : kept.old_positions()) {
        part.numa_distances.push_back(whole.numa_distances[from * whole.numa_nodes.size() + to]);
      }
    }
  }
  for (const cpudev_cpu &cpu : part.cpus) {
    visit_local_nodes(part, cpu, [&](std::uint32_t node) { ++part.numa_nodes[node].cpu_count; });
  }
}

} // namespace

Topology Topology::subset(const CpuPositions &positions) const {
  Topology part;
  part.cpus.reserve(positions.size());
  part.cpu_numbers.reserve(positions.size());
  for (const std::uint32_t position : positions) {
    part.cpus.push_back(cpus[position]);
    part.cpu_numbers.push_back(cpus[position].os_index);
  }
  std::ranges::sort(part.cpu_numbers);
  keep_cores(part);
  keep_core_kinds(*this, part);
  keep_caches(*this, part);
  keep_numa_nodes(*this, part);
  return part;
}

std::vector<CpuPositions> Topology::group_by(Sharing shared) const {
  std::vector<CpuPositions> groups;
  for (std::uint32_t i = 0; i < cpus.size(); ++i) {
    if (const std::uint32_t instance = cpus[i].*shared; instance != none) {
      groups.resize(std::max<std::size_t>(groups.size(), instance + 1));
      groups[instance].push_back(i);
    }
  }
  std::erase_if(groups, [](const CpuPositions &group) { return group.empty(); });
  return groups;
}

bool Topology::is_split_by(Sharing shared) const noexcept {
  std::uint32_t first = none;
  return std::ranges::any_of(cpus, [&](const cpudev_cpu &cpu) {
    first = first == none ? cpu.*shared : first;
    return cpu.*shared != none && cpu.*shared != first;
  });
}

} // namespace cpudev::host
