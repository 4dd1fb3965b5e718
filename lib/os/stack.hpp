#pragma once

#include <cstddef>

namespace cpudev::os {

/// Calls `function` with at least `size` bytes of stack: the thread's own if that much is left,
/// else a borrowed one. So a thread's stack never decides which kernels it may run.
void call_with_stack(std::size_t size, void (*function)(void *), void *argument);

template <class Function> void call_with_stack(std::size_t size, Function function) {
  call_with_stack(size, [](void *argument) { (*static_cast<Function *>(argument))(); }, &function);
}

} // namespace cpudev::os
