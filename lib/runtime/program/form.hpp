#pragma once

#include "program/program.hpp"
#include "target/checks.hpp"
#include "target/kernel_format.hpp"

namespace cpudev::program {

/// The code of a kernel, and what it needs to run. The generic form serves every launch, and a
/// specialized form those of one shape.
struct Form {
  cpudev_kernel_fn entry = nullptr;
  std::uint64_t local_memory_size = 0;
  /// Bytes of stack that one call of the entry needs. Zero if it needs no more than usual.
  std::uint64_t stack_size = 0;
  std::uint32_t item_memory_size = 0;
  /// As in cpudev_kernel_desc.
  std::uint32_t vector_items = 0;
  bool has_ordered_groups = false;
  target::Checks checks = 0;

  /// The bytes of item memory that one call gets.
  std::uint64_t item_memory_for(std::uint64_t group_items) const noexcept {
    return item_memory_size * target::item_capacity(group_items);
  }
};

} // namespace cpudev::program
