// Reads hwloc's tree into a Topology.
#include "host/topology.hpp"

#include "os/hwloc.hpp"
#include "support/parse.hpp"

#include <algorithm>
#include <memory>

namespace cpudev::host {
namespace {

/// A type of object above a CPU, and the member of the CPU's record that names it.
struct Level {
  hwloc_obj_type_t type;
  Sharing member;
};

constexpr Level levels[] = {
    {HWLOC_OBJ_PACKAGE, &cpudev_cpu::package},  {HWLOC_OBJ_CORE, &cpudev_cpu::core},
    {HWLOC_OBJ_L1CACHE, &cpudev_cpu::l1_cache}, {HWLOC_OBJ_L1ICACHE, &cpudev_cpu::l1i_cache},
    {HWLOC_OBJ_L2CACHE, &cpudev_cpu::l2_cache}, {HWLOC_OBJ_L3CACHE, &cpudev_cpu::l3_cache},
    {HWLOC_OBJ_L4CACHE, &cpudev_cpu::l4_cache},
};

/// In the order of their logical indices.
std::vector<hwloc_obj_t> objects(hwloc_topology_t machine, hwloc_obj_type_t type) {
  std::vector<hwloc_obj_t> found;
  for (hwloc_obj_t object = hwloc_get_obj_by_type(machine, type, 0); object != nullptr;
       object = object->next_cousin) {
    found.push_back(object);
  }
  return found;
}

cpudev_cpu unplaced_cpu(std::uint32_t number) {
  return {number,          CPUDEV_NO_INDEX, CPUDEV_NO_INDEX, CPUDEV_NO_INDEX, CPUDEV_NO_INDEX,
          CPUDEV_NO_INDEX, CPUDEV_NO_INDEX, CPUDEV_NO_INDEX, CPUDEV_NO_INDEX, CPUDEV_NO_INDEX};
}

cpudev_cache cache_record(const hwloc_obj_attr_u::hwloc_cache_attr_s &cache) {
  const cpudev_cache_kind kind = cache.type == HWLOC_OBJ_CACHE_DATA      ? CPUDEV_CACHE_DATA
                                 : cache.type == HWLOC_OBJ_CACHE_UNIFIED ? CPUDEV_CACHE_UNIFIED
                                                                         : CPUDEV_CACHE_INSTRUCTION;
  // hwloc gives -1 for a fully associative cache, which has a way for each line.
  const std::uint64_t lines = cache.linesize != 0 ? cache.size / cache.linesize : 0;
  const auto ways =
      static_cast<std::uint32_t>(cache.associativity < 0 ? lines : cache.associativity);
  return {cache.depth, kind, cache.size, cache.linesize, ways, 0, 0};
}

void read_levels(hwloc_topology_t machine, std::span<const hwloc_obj_t> units, Topology &whole) {
  for (const Level &level : levels) {
    std::uint32_t first = 0;
    if (hwloc_obj_type_is_cache(level.type) != 0) {
      first = static_cast<std::uint32_t>(whole.caches.size());
      for (const hwloc_obj *cache : objects(machine, level.type)) {
        whole.caches.push_back(cache_record(cache->attr->cache));
      }
    }
    for (hwloc_obj_t unit : units) {
      if (const hwloc_obj *above = hwloc_get_ancestor_obj_by_type(machine, level.type, unit)) {
        whole.cpus[unit->logical_index].*level.member = first + above->logical_index;
      }
    }
  }
}

void read_numa_nodes(hwloc_topology_t machine, std::span<const hwloc_obj_t> units,
                     Topology &whole) {
  for (const hwloc_obj *node : objects(machine, HWLOC_OBJ_NUMANODE)) {
    whole.numa_nodes.push_back({node->os_index, 0, node->attr->numanode.local_memory});
  }
  whole.next_local_node.assign(whole.numa_nodes.size(), CPUDEV_NO_INDEX);
  const hwloc_const_nodeset_t allowed = hwloc_topology_get_allowed_nodeset(machine);
  for (const hwloc_obj *unit : units) {
    std::uint32_t *link = &whole.cpus[unit->logical_index].numa_node;
    for (const hwloc_obj *above = unit; above != nullptr; above = above->parent) {
      for (const hwloc_obj *node = above->memory_first_child; node != nullptr;
           node = node->next_sibling) {
        if (node->type == HWLOC_OBJ_NUMANODE && hwloc_bitmap_isset(allowed, node->os_index) != 0) {
          *link = node->logical_index;
          link = &whole.next_local_node[node->logical_index];
        }
      }
    }
  }
}

void read_numa_distances(hwloc_topology_t machine, Topology &whole) {
  hwloc_distances_s *matrix = nullptr;
  unsigned count = 1;
  if (hwloc_distances_get_by_type(machine, HWLOC_OBJ_NUMANODE, &count, &matrix,
                                  HWLOC_DISTANCES_KIND_MEANS_LATENCY, 0) != 0 ||
      count == 0) {
    return;
  }
  const auto release = [machine](hwloc_distances_s *it) { hwloc_distances_release(machine, it); };
  const std::unique_ptr<hwloc_distances_s, decltype(release)> owner(matrix, release);
  const std::size_t nodes = whole.numa_nodes.size();
  if (matrix->nbobjs != nodes) {
    return;
  }
  whole.numa_distances.resize(nodes * nodes);
  for (std::size_t from = 0; from < nodes; ++from) {
    for (std::size_t to = 0; to < nodes; ++to) {
      whole.numa_distances[matrix->objs[from]->logical_index * nodes +
                           matrix->objs[to]->logical_index] = matrix->values[from * nodes + to];
    }
  }
}

/// If hwloc reports at most one kind of core, every CPU is taken to be of that kind.
void assume_one_core_kind(Topology &whole) {
  whole.core_kinds.resize(1);
  for (cpudev_cpu &cpu : whole.cpus) {
    cpu.core_kind = 0;
  }
}

void read_core_kinds(hwloc_topology_t machine, Topology &whole) {
  const auto set = os::make_bitmap({});
  int efficiency = 0;
  unsigned info_count = 0;
  hwloc_info_s *infos = nullptr;
  for (std::uint32_t kind = 0;
       hwloc_cpukinds_get_info(machine, kind, set.get(), &efficiency, &info_count, &infos, 0) == 0;
       ++kind) {
    cpudev_core_kind &record = whole.core_kinds.emplace_back();
    record.efficiency = std::max(efficiency, 0);
    for (const hwloc_info_s &info : std::span(infos, info_count)) {
      if (std::string_view(info.name) == "FrequencyMaxMHz") {
        record.max_mhz = static_cast<std::uint32_t>(parse::number(info.value).value_or(0));
      }
    }
    for (cpudev_cpu &cpu : whole.cpus) {
      if (hwloc_bitmap_isset(set.get(), cpu.os_index) != 0) {
        cpu.core_kind = kind;
      }
    }
  }
  if (whole.core_kinds.size() <= 1) {
    assume_one_core_kind(whole);
  }
}

} // namespace

Topology Topology::of(hwloc_topology_t machine, std::span<const std::uint32_t> numbers) {
  const std::vector<hwloc_obj_t> units = objects(machine, HWLOC_OBJ_PU);
  Topology whole;
  for (const hwloc_obj *unit : units) {
    whole.cpus.push_back(unplaced_cpu(unit->os_index));
  }
  read_levels(machine, units, whole);
  read_numa_nodes(machine, units, whole);
  read_numa_distances(machine, whole);
  read_core_kinds(machine, whole);
  const CpuPositions positions =
      whole.select([&](std::uint32_t cpu) { return std::ranges::binary_search(numbers, cpu); });
  return positions.size() < numbers.size() ? bare(numbers) : whole.subset(positions);
}

Topology Topology::bare(std::span<const std::uint32_t> numbers) {
  Topology whole;
  for (const std::uint32_t number : numbers) {
    whole.cpus.push_back(unplaced_cpu(number));
  }
  assume_one_core_kind(whole);
  return whole.subset(whole.select([](std::uint32_t) { return true; }));
}

std::vector<std::uint64_t> huge_page_sizes(hwloc_topology_t machine) {
  std::vector<std::uint64_t> sizes;
  if (const hwloc_obj *node = hwloc_get_obj_by_type(machine, HWLOC_OBJ_NUMANODE, 0)) {
    // hwloc sorts them by size.
    const auto &memory = node->attr->numanode;
    for (unsigned i = 1; i < memory.page_types_len; ++i) {
      sizes.push_back(memory.page_types[i].size);
    }
  }
  return sizes;
}

} // namespace cpudev::host
