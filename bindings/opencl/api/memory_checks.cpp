#include "api/memory_checks.hpp"

#include <bit>

namespace cpudev::opencl {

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
