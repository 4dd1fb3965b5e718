#pragma once

#include <cstdint>
#include <cstdlib>

namespace cpudev::os {

/// Written only in a new child, while it has one thread.
constinit inline std::uint32_t fork_count = 0;

/// Differs between a process and a child forked from it. State stamped with another value belongs
/// to threads that do not exist here.
inline std::uint32_t process_epoch() noexcept { return fork_count; }

/// A thread of the library calls this after user code returns. If that code forked, the thread is
/// the only one in the child and has no caller to return to, so the child exits.
inline void exit_if_forked_since(std::uint32_t epoch) noexcept {
  if (epoch != process_epoch()) [[unlikely]] {
    std::_Exit(0);
  }
}

/// Has `action` run in every child forked from now on. Throws if memory runs out.
void in_forked_child(void (*action)());

} // namespace cpudev::os
