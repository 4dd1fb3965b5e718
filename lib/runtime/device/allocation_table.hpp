// The process's live allocations, by address. A forked child inherits its parent's.
#pragma once

#include "device/allocation.hpp"

#include <optional>

namespace cpudev::device {

/// Takes ownership of the allocation, and returns its base.
void *add_allocation(Allocation allocation);

/// Describes the allocation that holds the byte at `pointer`.
std::optional<AllocationFacts> find_allocation(const void *pointer) noexcept;

/// Frees the allocation that starts at `base`. Throws if there is none.
void free_allocation(const void *base);

} // namespace cpudev::device
