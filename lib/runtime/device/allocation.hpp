#pragma once

#include "device/device.hpp"
#include "os/pages.hpp"

#include <cpudev/memory.h>

namespace cpudev::device {

/// What queries tell about an allocation. Copying one takes nothing from the heap.
struct AllocationFacts {
  void *base = nullptr;
  std::size_t size = 0;
  std::size_t alignment = 0;
  std::size_t reserved_page_size = 0;
  cpudev_device device{};
  cpudev_memory_flags flags = 0;
  cpudev_memory_placement placement = CPUDEV_PLACEMENT_DEFAULT;
  /// The NUMA nodes that it is placed on. The reference is empty with the default placement.
  Ref<const std::vector<std::uint32_t>> nodes;
};

/// An allocation owns its memory.
struct Allocation {
  Allocation(const Device &device, std::size_t size, const cpudev_memory_options &options);

  AllocationFacts facts;
  os::Block block;
  /// In checked mode it has bytes to spare, so that a pointer to its end is no other's start.
  bool is_padded = false;
};

} // namespace cpudev::device
