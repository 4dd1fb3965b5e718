#pragma once

#include <cstdint>

namespace cpudev::os {

/// Written only in a new child, while it has one thread.
constinit inline std::uint32_t forks_survived = 0;

/// Differs between a process and a child forked from it. State stamped with another value belongs
/// to threads that do not exist here.
inline std::uint32_t process_epoch() noexcept { return forks_survived; }

/// Has `action` run in every child forked from now on. Throws if memory runs out.
void in_forked_child(void (*action)());

} // namespace cpudev::os
