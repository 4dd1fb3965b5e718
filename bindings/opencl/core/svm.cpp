#include "core/svm.hpp"

#include "core/context.hpp"
#include "os/fork_guard.hpp"

namespace cpudev::opencl {

void *SvmTable::add(Allocation allocation, size_t size) {
  void *base = allocation.get();
  Map::Node node = Map::make_node(base, size, std::move(allocation));
  const os::ForkSafeLock lock(mutex_);
  allocations_.insert(std::move(node));
  return base;
}

bool SvmTable::remove(const void *base) {
  Map::Node node; // It outlives the lock, so that the memory is freed outside it.
  const os::ForkSafeLock lock(mutex_);
  node = allocations_.extract(base);
  return !node.empty();
}

std::optional<size_t> SvmTable::bytes_from(const void *pointer) {
  const os::ForkSafeLock lock(mutex_);
  if (const Map::Range *range = allocations_.find(pointer)) {
    return range->size - (address_of(pointer) - address_of(range->base));
  }
  return std::nullopt;
}

void *allocate_svm(Context &context, size_t size, size_t alignment) {
  void *base = context.svm.add(context.allocator.allocate(size, alignment), size);
  share(context).leak();
  return base;
}

void free_svm(Context &context, void *pointer) {
  if (context.svm.remove(pointer)) {
    Ref<Context>::drop(context, 1);
  }
}

} // namespace cpudev::opencl
