#include "device/prefetch.hpp"

#include "device/device.hpp"

#include <bit>

namespace cpudev::device {

void prefetch(const void *address, std::size_t bytes) noexcept {
  const Device *device = root.device.load(std::memory_order_acquire);
  // This takes the line size that the CPU reports, because a hint must not wait for the topology to
  // load.
  const std::size_t line =
      device != nullptr ? device->machine().fallback_line_size : host::usual_line_size;
  for_each_line(std::bit_cast<std::uintptr_t>(address), bytes, line,
                [](std::uintptr_t at) { __builtin_prefetch(std::bit_cast<const void *>(at)); });
}

} // namespace cpudev::device
