#pragma once

#include <cstddef>

#if defined(__x86_64__)
#include <cpuid.h>
#endif

namespace cpudev::os {

/// The baseline instruction set lacks a prefetch that asks for ownership.
constinit inline bool has_write_prefetch = false;

inline void detect_write_prefetch() noexcept {
#if defined(__x86_64__)
  unsigned eax = 0, ebx = 0, ecx = 0, edx = 0;
  has_write_prefetch =
      __get_cpuid(0x80000001, &eax, &ebx, &ecx, &edx) != 0 && (ecx & bit_PRFCHW) != 0;
#endif
}

/// Starts moving an object's cache lines to this core, for writing.
template <class T> void prefetch_to_write(const T *object) noexcept {
  const auto *bytes = reinterpret_cast<const char *>(object);
  for (std::size_t offset = 0; offset < sizeof(T); offset += 64) {
#if defined(__x86_64__)
    if (has_write_prefetch) {
      asm volatile("prefetchw %0" : : "m"(bytes[offset]));
    }
#else
    __builtin_prefetch(bytes + offset, 1);
#endif
  }
}

} // namespace cpudev::os
