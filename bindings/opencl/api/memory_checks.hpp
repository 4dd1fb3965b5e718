// The checks that the calls for buffers, images and shared virtual memory share.
#pragma once

#include "core/memory_object.hpp"

#include <cstdint>

namespace cpudev::opencl {

inline constexpr cl_mem_flags kernel_access_flags =
    CL_MEM_READ_WRITE | CL_MEM_WRITE_ONLY | CL_MEM_READ_ONLY;
inline constexpr cl_mem_flags host_access_flags =
    CL_MEM_HOST_WRITE_ONLY | CL_MEM_HOST_READ_ONLY | CL_MEM_HOST_NO_ACCESS;
inline constexpr cl_mem_flags host_pointer_flags =
    CL_MEM_USE_HOST_PTR | CL_MEM_ALLOC_HOST_PTR | CL_MEM_COPY_HOST_PTR;

void check_memory_flags(cl_mem_flags flags);
/// A sub-buffer, or an image that is made from another object, may narrow its parent's access, and
/// inherits whatever it leaves open.
cl_mem_flags inherit_flags(cl_mem_flags parent, cl_mem_flags flags);
void check_host_pointer(cl_mem_flags flags, const void *host_ptr);
void check_map_flags(cl_map_flags flags);
void check_migration_flags(cl_mem_migration_flags flags);
/// `start` is the offset or the address of the `size` bytes to fill.
void check_fill(const void *pattern, size_t pattern_size, std::uintptr_t start, size_t size);

/// Checks that an allocation of `size` bytes is within the device's limit.
void check_allocation_size(const Context &context, size_t size);

inline void require_buffer(const MemoryObject &memory) {
  require(!memory.image, CL_INVALID_MEM_OBJECT, "an image was given in place of a buffer");
}

/// Fails unless the object is an image.
inline const ImageLayout &layout_of(const MemoryObject &memory) {
  require(memory.image != nullptr, CL_INVALID_MEM_OBJECT,
          "a buffer was given in place of an image");
  return *memory.image;
}

/// Returns the address of a region. Fails unless the object is a buffer, and holds the region.
inline std::byte *checked_region(const MemoryObject &buffer, size_t offset, size_t size) {
  require_buffer(buffer);
  require(offset <= buffer.size && size <= buffer.size - offset, CL_INVALID_VALUE,
          "the region passes the end of the buffer");
  return buffer.data + offset;
}

inline void require_host_may_read(const MemoryObject &memory) {
  require((memory.flags & (CL_MEM_HOST_WRITE_ONLY | CL_MEM_HOST_NO_ACCESS)) == 0,
          CL_INVALID_OPERATION, "the memory object's flags forbid the host to read it");
}

inline void require_host_may_write(const MemoryObject &memory) {
  require((memory.flags & (CL_MEM_HOST_READ_ONLY | CL_MEM_HOST_NO_ACCESS)) == 0,
          CL_INVALID_OPERATION, "the memory object's flags forbid the host to write to it");
}

inline void require_host_may_map(const MemoryObject &memory, cl_map_flags flags) {
  if ((flags & CL_MAP_READ) != 0) {
    require_host_may_read(memory);
  }
  if ((flags & (CL_MAP_WRITE | CL_MAP_WRITE_INVALIDATE_REGION)) != 0) {
    require_host_may_write(memory);
  }
}

} // namespace cpudev::opencl
