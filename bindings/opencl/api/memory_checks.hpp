// The checks that the calls for buffers and for shared virtual memory share.
#pragma once

#include "core/memory_object.hpp"

#include <cstdint>

namespace cpudev::opencl {

inline constexpr cl_mem_flags kernel_access_flags =
    CL_MEM_READ_WRITE | CL_MEM_WRITE_ONLY | CL_MEM_READ_ONLY;

void check_map_flags(cl_map_flags flags);
void check_migration_flags(cl_mem_migration_flags flags);
/// `start` is the offset or the address of the `size` bytes to fill.
void check_fill(const void *pattern, size_t pattern_size, std::uintptr_t start, size_t size);

/// Checks that an allocation of `size` bytes is within the device's limit.
void check_allocation_size(const Context &context, size_t size);

/// Returns the address of a region. Fails unless the region lies within the buffer.
inline std::byte *checked_region(const MemoryObject &buffer, size_t offset, size_t size) {
  require(offset <= buffer.size && size <= buffer.size - offset, CL_INVALID_VALUE,
          "the region passes the end of the buffer");
  return buffer.data + offset;
}

inline void require_host_may_read(const MemoryObject &memory) {
  require((memory.flags & (CL_MEM_HOST_WRITE_ONLY | CL_MEM_HOST_NO_ACCESS)) == 0,
          CL_INVALID_OPERATION, "the buffer's flags forbid the host to read it");
}

inline void require_host_may_write(const MemoryObject &memory) {
  require((memory.flags & (CL_MEM_HOST_READ_ONLY | CL_MEM_HOST_NO_ACCESS)) == 0,
          CL_INVALID_OPERATION, "the buffer's flags forbid the host to write to it");
}

} // namespace cpudev::opencl
