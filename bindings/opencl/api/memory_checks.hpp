// The checks that buffers and shared virtual memory have in common.
#pragma once

#include "error.hpp"

#include <cstdint>

namespace cpudev::opencl {

inline constexpr cl_mem_flags kernel_access_flags =
    CL_MEM_READ_WRITE | CL_MEM_WRITE_ONLY | CL_MEM_READ_ONLY;

void check_map_flags(cl_map_flags flags);
void check_migration_flags(cl_mem_migration_flags flags);
/// `start` is the offset or the address of the `size` bytes to fill.
void check_fill(const void *pattern, size_t pattern_size, std::uintptr_t start, size_t size);

/// One of the library's copies, with OpenCL's error for two sides that overlap.
template <class Copy> auto refusing_overlap(Copy copy) noexcept {
  return [copy](cpudev_queue queue, auto... arguments) {
    return translate(copy(queue, arguments...), CPUDEV_ERROR_INVALID_VALUE, CL_MEM_COPY_OVERLAP);
  };
}

} // namespace cpudev::opencl
