// What the driver tells the library's checks about its memory.
#pragma once

#include "core/native.hpp"

namespace cpudev::opencl {

inline bool is_checking() noexcept { return cpudev_checks_enabled() != 0; }
inline bool checks_definedness() noexcept {
  return (cpudev_checks_enabled() & CPUDEV_CHECKS_UNINIT) != 0;
}

inline cpudev_extent extent_of(const void *start, size_t size, cl_mem_flags flags) noexcept {
  return {start, size,
          (flags & CL_MEM_READ_ONLY) != 0 ? cpudev_extent_flags{CPUDEV_EXTENT_READ_ONLY} : 0, 0};
}

/// For a whole block of the Allocator, with which the extent ends. The checks cannot see the host
/// write directly, so memory that allows that must not start undefined.
inline void give_extent(const void *start, size_t size, cl_mem_flags flags, bool is_undefined) {
  if (is_checking()) {
    cpudev_extent extent = extent_of(start, size, flags);
    extent.flags |=
        is_undefined && checks_definedness() ? cpudev_extent_flags{CPUDEV_EXTENT_UNDEFINED} : 0;
    check(cpudev_extent_add(&extent));
  }
}

} // namespace cpudev::opencl
