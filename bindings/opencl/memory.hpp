// What buffers and shared virtual memory have in common.
#pragma once

#include "context.hpp"

namespace cpudev::opencl {

inline constexpr cl_mem_flags kernel_access_flags =
    CL_MEM_READ_WRITE | CL_MEM_WRITE_ONLY | CL_MEM_READ_ONLY;

struct FreeMemory {
  void operator()(std::byte *start) const noexcept { cpudev_memory_free(start); }
};

using Allocation = std::unique_ptr<std::byte, FreeMemory>;

/// Checks that a buffer of `size` bytes is within the device's limit.
void check_buffer_size(const Context &context, size_t size);

/// Memory aligned to 128 bytes at least, and on huge pages if it can fill one.
Allocation allocate(const Context &context, size_t size, size_t alignment = 0);

/// Whether `size` bytes at `address` lie within one allocation of clSVMAlloc.
bool is_shared_memory(Context &context, const void *address, size_t size);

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
