#pragma once

#include <cstddef>

namespace cpudev::os {

/// Calls `function` with at least `size` bytes of stack: the thread's own if that much is left, and
/// otherwise a temporary one. So any thread can run any kernel.
void call_with_stack(std::size_t size, void (*function)(void *), void *argument);

template <class Function> void call_with_stack(std::size_t size, Function function) {
  call_with_stack(size, [](void *argument) { (*static_cast<Function *>(argument))(); }, &function);
}

} // namespace cpudev::os
