#pragma once

#include <cstdint>

namespace cpudev {

/// For comparing and subtracting pointers that need not be into one object.
inline std::uintptr_t address_of(const void *pointer) noexcept {
  return reinterpret_cast<std::uintptr_t>(pointer);
}

} // namespace cpudev
