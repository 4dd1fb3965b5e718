#include "core/allocation_table.hpp"

#include "core/checks.hpp"
#include "core/context.hpp"
#include "os/fork_guard.hpp"

#include <algorithm>
#include <bit>

namespace cpudev::opencl {

void *AllocationTable::allocate(AllocationInfo info, size_t alignment, cl_svm_mem_flags svm_flags) {
  require(alignment == 0 || std::has_single_bit(alignment), CL_INVALID_VALUE,
          "alignment is not a power of two");
  alignment = std::max(alignment, sizeof(cl_long16));
  // Array libraries allocate USM for each temporary. SVM goes back to the system when it is freed.
  const bool is_reusable = info.type != CL_MEM_TYPE_UNKNOWN_INTEL && alignment == sizeof(cl_long16);
  Allocation allocation = owner_.allocator.allocate(info.size, is_reusable ? 0 : alignment);
  info.base = allocation.get();
  give_extent(info.base, info.size, svm_flags, info.type == CL_MEM_TYPE_DEVICE_INTEL);
  Map::Node node = Map::make_node(info.base, info.size, {std::move(allocation), info, is_reusable});
  share(owner_).leak();
  const os::ForkSafeLock lock(mutex_);
  allocations_.insert(std::move(node));
  ++count_;
  return info.base;
}

bool AllocationTable::free(const void *base) {
  Map::Node node;
  {
    const os::ForkSafeLock lock(mutex_);
    node = allocations_.extract(base);
  }
  if (node.empty()) {
    return false;
  }
  --count_;
  if (Entry &entry = node.mapped().value; entry.is_reusable) {
    owner_.allocator.recycle(std::move(entry.allocation), entry.info.size);
  }
  Ref<Context>::drop(owner_, 1);
  return true;
}

AllocationInfo AllocationTable::find(const void *pointer) {
  const os::ForkSafeLock lock(mutex_);
  const Map::Range *range = allocations_.find(pointer);
  return range != nullptr ? range->value.info : AllocationInfo{};
}

std::optional<size_t> AllocationTable::bytes_from(const void *pointer) {
  const AllocationInfo info = find(pointer);
  if (info.base == nullptr) {
    return std::nullopt;
  }
  return info.size - (address_of(pointer) - address_of(info.base));
}

} // namespace cpudev::opencl
