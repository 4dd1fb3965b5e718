// Found before lib/os/start_thread.hpp.
#pragma once

#include "machine.hpp"

#include <cstddef>

namespace cpudev::os {

inline bool start_thread(void *(*body)(void *), void *argument, std::size_t) noexcept {
  return simulation::start_thread(body, argument);
}

} // namespace cpudev::os
