#include "memory.hpp"

namespace cpudev::opencl {

void check_buffer_size(const Context &context, size_t size) {
  require(size != 0, CL_INVALID_BUFFER_SIZE, "size is zero");
  require(size <= context.any_device().fact<cl_ulong>(CPUDEV_DEVICE_INFO_MAX_MEM_ALLOC_SIZE),
          CL_INVALID_BUFFER_SIZE, "size is past CL_DEVICE_MAX_MEM_ALLOC_SIZE");
}

Allocation allocate(const Context &context, size_t size, size_t alignment) {
  constexpr size_t usual_huge_page = 2 << 20;
  cpudev_memory_options options{};
  options.struct_size = sizeof options;
  options.flags = size >= usual_huge_page ? cpudev_memory_flags{CPUDEV_MEMORY_HUGE_PAGES} : 0;
  options.alignment = alignment;
  void *start = nullptr;
  check(translate(cpudev_memory_allocate(context.any_device().native, size, &options, &start),
                  CPUDEV_ERROR_OUT_OF_MEMORY, CL_MEM_OBJECT_ALLOCATION_FAILURE));
  return Allocation(static_cast<std::byte *>(start));
}

bool is_shared_memory(Context &context, const void *address, size_t size) {
  const std::scoped_lock lock(context.shared_allocations_mutex);
  const auto start = reinterpret_cast<std::uintptr_t>(address);
  const auto above = context.shared_allocations.upper_bound(start);
  if (above == context.shared_allocations.begin()) {
    return false;
  }
  const auto [base, length] = *std::prev(above);
  return start - base < length && size <= length - (start - base);
}

void check_map_flags(cl_map_flags flags) {
  require(flags == CL_MAP_WRITE_INVALIDATE_REGION ||
              (flags & ~cl_map_flags{CL_MAP_READ | CL_MAP_WRITE}) == 0,
          CL_INVALID_VALUE, "map_flags has an unknown flag, or two that exclude each other");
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

} // namespace cpudev::opencl
