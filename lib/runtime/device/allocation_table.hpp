// The process's live allocations, by address. A forked child has its parent's.
#pragma once

#include "device/allocation.hpp"

#include <optional>

namespace cpudev::device {

/// Returns its base.
void *add_allocation(Allocation allocation);

/// The allocation that holds the byte at `pointer`.
std::optional<AllocationFacts> find_allocation(const void *pointer) noexcept;

/// Frees the allocation that starts at `base`. Throws if there is none.
void free_allocation(const void *base);

} // namespace cpudev::device
