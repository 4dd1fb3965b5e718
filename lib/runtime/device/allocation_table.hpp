// The process's live allocations, by address. A forked child inherits its parent's.
#pragma once

#include "device/allocation.hpp"

#include <optional>

namespace cpudev::device {

/// Takes ownership of the allocation, and returns its base.
void *add_allocation(Allocation allocation);

/// Describes the allocation that holds the byte at `pointer`.
std::optional<AllocationFacts> find_allocation(const void *pointer) noexcept;

/// Frees the allocation that starts at `base`. Throws if there is none. In checked mode, its memory
/// is not reused for a while, so that a kernel's use of it can be told.
void free_allocation(const void *base);

/// Turns check::is_on() true, and tells the checks of the allocations so far.
void start_checked_mode();

} // namespace cpudev::device
