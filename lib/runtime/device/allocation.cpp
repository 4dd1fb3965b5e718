#include "device/allocation.hpp"

#include "check/mode.hpp"

#include <algorithm>
#include <bit>
#include <system_error>

namespace cpudev::device {
namespace {

using Nodes = std::vector<std::uint32_t>;

/// CPUDEV_DEVICE_INFO_MEM_BASE_ADDR_ALIGN, in bytes.
constexpr std::size_t least_alignment = 128;

template <class Number> std::string listed(const std::vector<Number> &numbers) {
  std::string text;
  for (const Number number : numbers) {
    text += concat(text.empty() ? "" : ", ", number);
  }
  return text.empty() ? "none" : text;
}

void check(const host::Machine &machine, std::size_t size, const cpudev_memory_options &options) {
  if (size == 0) {
    fail(CPUDEV_ERROR_INVALID_SIZE, "size is 0");
  }
  const std::uint64_t most = machine.largest_allocation();
  limits::Limit{most != 0 ? most : PTRDIFF_MAX, "bytes in an allocation"}.check(size);
  if (options.alignment != 0 && !std::has_single_bit(options.alignment)) {
    fail(CPUDEV_ERROR_INVALID_VALUE, "alignment is ", options.alignment,
         ", which is not a power of two");
  }
  if (options.numa_node != 0 && options.placement != CPUDEV_PLACEMENT_NODE) {
    fail(CPUDEV_ERROR_INVALID_VALUE, "numa_node is ", options.numa_node,
         ", but placement is not CPUDEV_PLACEMENT_NODE");
  }
  if (options.reserved_page_size != 0 &&
      std::ranges::count(machine.layout().huge_page_sizes, options.reserved_page_size) == 0) {
    fail(CPUDEV_ERROR_UNSUPPORTED_FEATURE, "reserved_page_size is ", options.reserved_page_size,
         "; the sizes of huge page are: ", listed(machine.layout().huge_page_sizes));
  }
}

Nodes allowed_nodes(const host::Machine &machine) {
  return os::bits_of(hwloc_topology_get_allowed_nodeset(machine.layout().hwloc.get()));
}

Nodes choose_nodes(const Device &device, const cpudev_memory_options &options) {
  if (options.placement == CPUDEV_PLACEMENT_NODE) {
    const Nodes allowed = allowed_nodes(device.machine());
    if (std::ranges::count(allowed, options.numa_node) == 0) {
      fail(CPUDEV_ERROR_INVALID_VALUE, "numa_node is ", options.numa_node,
           "; the nodes that this process may use are: ", listed(allowed));
    }
    return {options.numa_node};
  }
  Nodes nodes;
  for (const cpudev_numa_node &node : device.topology().numa_nodes) {
    nodes.push_back(node.os_index);
  }
  // A cgroup can forbid all the nodes near the device.
  return nodes.empty() ? allowed_nodes(device.machine()) : nodes;
}

void place(const Allocation &allocation, const host::Machine &machine) {
  const AllocationFacts &facts = allocation.facts;
  const int error =
      os::bind_pages(allocation.block, machine.layout().hwloc.get(), *facts.nodes,
                     facts.placement == CPUDEV_PLACEMENT_INTERLEAVED ? HWLOC_MEMBIND_INTERLEAVE
                                                                     : HWLOC_MEMBIND_BIND);
  // Containers often forbid the call. With one node to choose from, nothing is lost.
  if (error != 0 && allowed_nodes(machine).size() > 1) {
    fail(error == ENOMEM ? CPUDEV_ERROR_OUT_OF_MEMORY : CPUDEV_ERROR_SYSTEM,
         "cannot place memory on NUMA nodes ", listed(*facts.nodes), ": ",
         std::generic_category().message(error));
  }
}

} // namespace

Allocation::Allocation(const Device &device, std::size_t size,
                       const cpudev_memory_options &options) {
  const host::Machine &machine = device.machine();
  check(machine, size, options);
  facts.size = size;
  facts.alignment = std::max({options.alignment, options.reserved_page_size, least_alignment});
  facts.reserved_page_size = options.reserved_page_size;
  facts.device = {handle_id(device)};
  facts.flags = options.flags;
  facts.placement = options.placement;
  if (options.placement != CPUDEV_PLACEMENT_DEFAULT) {
    facts.nodes = Ref<const Nodes>::make(choose_nodes(device, options));
  }

  // A reserved page is too dear to spend on padding.
  is_padded = check::is_on() && options.reserved_page_size == 0;
  size += is_padded ? least_alignment : 0;

  if (options.reserved_page_size != 0) {
    block = os::map_reserved_pages(size, facts.alignment, options.reserved_page_size);
  } else if ((options.flags & CPUDEV_MEMORY_HUGE_PAGES) != 0) {
    const std::size_t unit = std::max(os::transparent_huge_page_size(), machine.page_size);
    facts.alignment = std::max(facts.alignment, unit);
    block = os::map_pages(size, facts.alignment, unit);
    os::ask_for_huge_pages(block);
  } else if (facts.nodes || facts.alignment > machine.page_size) {
    facts.alignment = std::max(facts.alignment, machine.page_size);
    block = os::map_pages(size, facts.alignment, machine.page_size);
  } else {
    block = os::allocate_from_heap(size, facts.alignment);
  }
  facts.base = block.get();

  if (facts.nodes) {
    place(*this, machine);
  }
  if (options.reserved_page_size != 0) {
    os::claim_reserved_pages(block);
  }
}

} // namespace cpudev::device
