// Where helpers come from: the host's oneTBB where it can lend them, and otherwise our own threads.
#pragma once

#include "host/machine.hpp"
#include "scheduler/onetbb.hpp"

#include <cstdint>

namespace cpudev::scheduler {

/// Call once, before any launch. `machine` must never be destroyed. Starts no thread.
void start(const host::Machine &machine, const std::optional<onetbb::Settings> &of_onetbb);

/// Has a thread call serve(), sooner or later. False if no thread can be had.
bool dispatch_helper(std::uint32_t index, std::uint32_t spin_ns) noexcept;

} // namespace cpudev::scheduler
