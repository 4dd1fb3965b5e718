#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>

namespace cpudev::device {

/// More would only push the start of the range out of the cache again.
inline constexpr std::size_t most_prefetched_bytes = 256 << 20;

/// Calls `visit` with the address of each line that a range overlaps. `line` is a power of two.
template <class Visit>
void for_each_line(std::uintptr_t start, std::size_t bytes, std::size_t line, Visit visit) {
  if (start == 0 || bytes == 0) {
    return;
  }
  const std::uintptr_t last_byte =
      start +
      std::min<std::uintptr_t>(std::min(bytes, most_prefetched_bytes) - 1, UINTPTR_MAX - start);
  std::uintptr_t address = start & ~(line - 1);
  visit(address);
  while (last_byte - address >= line) {
    address += line;
    visit(address);
  }
}

/// Needs no platform, and starts none.
void prefetch(const void *address, std::size_t bytes) noexcept;

} // namespace cpudev::device
