#include "api/memory_checks.hpp"

#include <bit>

namespace cpudev::opencl {

void check_memory_flags(cl_mem_flags flags) {
  require((flags & ~(kernel_access_flags | host_access_flags | host_pointer_flags)) == 0,
          CL_INVALID_VALUE, "flags has an unknown flag");
  require(
      std::popcount(flags & kernel_access_flags) <= 1 &&
          std::popcount(flags & host_access_flags) <= 1 &&
          ((flags & CL_MEM_USE_HOST_PTR) == 0 || std::popcount(flags & host_pointer_flags) == 1),
      CL_INVALID_VALUE, "flags has two flags that exclude each other");
}

cl_mem_flags inherit_flags(cl_mem_flags parent, cl_mem_flags flags) {
  check_memory_flags(flags);
  require((flags & host_pointer_flags) == 0, CL_INVALID_VALUE,
          "a sub-buffer takes its host-pointer flags from its parent");
  const auto narrow = [&](cl_mem_flags group, cl_mem_flags widest, cl_mem_flags narrowest) {
    const cl_mem_flags had = parent & group;
    const cl_mem_flags asked = flags & group;
    require(asked == 0 || asked == had || asked == narrowest || had == 0 || had == widest,
            CL_INVALID_VALUE, "flags cannot allow what the object that it is made from forbids");
    return asked != 0 ? asked : had;
  };
  return narrow(kernel_access_flags, CL_MEM_READ_WRITE, 0) |
         narrow(host_access_flags, 0, CL_MEM_HOST_NO_ACCESS) | (parent & host_pointer_flags);
}

void check_host_pointer(cl_mem_flags flags, const void *host_ptr) {
  require((host_ptr != nullptr) == ((flags & (CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR)) != 0),
          CL_INVALID_HOST_PTR, "host_ptr must be given exactly when the flags use or copy it");
}

void check_map_flags(cl_map_flags flags) {
  // OpenCL forbids the last flag beside the others. Programs combine them, which does no harm.
  constexpr cl_map_flags known = CL_MAP_READ | CL_MAP_WRITE | CL_MAP_WRITE_INVALIDATE_REGION;
  require((flags & ~known) == 0, CL_INVALID_VALUE, "map_flags has an unknown flag");
}

void check_migration_flags(cl_mem_migration_flags flags) {
  constexpr cl_mem_migration_flags known =
      CL_MIGRATE_MEM_OBJECT_HOST | CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED;
  require((flags & ~known) == 0, CL_INVALID_VALUE, "flags has an unknown flag");
}

void check_fill(const void *pattern, size_t pattern_size, std::uintptr_t start, size_t size) {
  require(pattern != nullptr, CL_INVALID_VALUE, "pattern is NULL");
  require(std::has_single_bit(pattern_size) && pattern_size <= sizeof(cl_long16), CL_INVALID_VALUE,
          "pattern_size must be a power of two up to 128");
  require(start % pattern_size == 0 && size % pattern_size == 0, CL_INVALID_VALUE,
          "the region's start and size must be multiples of pattern_size");
}

void check_allocation_size(const Context &context, size_t size) {
  require(size != 0, CL_INVALID_BUFFER_SIZE, "size is zero");
  require(size <= context.allocator.largest_size(), CL_INVALID_BUFFER_SIZE,
          "size is past CL_DEVICE_MAX_MEM_ALLOC_SIZE");
}

} // namespace cpudev::opencl
