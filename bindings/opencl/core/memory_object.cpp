#include "core/memory_object.hpp"

#include "core/checks.hpp"
#include "os/fork_guard.hpp"

#include <cstring>

namespace cpudev::opencl {
namespace {

/// Programs written for GPUs, whose new memory tends to be zero, leave counters uninitialised.
constexpr size_t largest_cleared = 4096;

} // namespace

void Mappings::add(const void *start) {
  const os::ForkSafeLock lock(mutex_);
  starts_.insert(start);
}

void Mappings::remove(const void *start) {
  const os::ForkSafeLock lock(mutex_);
  const auto found = starts_.find(start);
  require(found != starts_.end(), CL_INVALID_VALUE, "mapped_ptr is not a mapping of this object");
  starts_.erase(found);
}

cl_uint Mappings::count() {
  const os::ForkSafeLock lock(mutex_);
  return static_cast<cl_uint>(starts_.size());
}

MemoryObject::MemoryObject(Context &context, cl_mem_flags options, size_t bytes, void *host_ptr)
    : owner(share(context)), flags(options), size(bytes) {
  if ((flags & CL_MEM_USE_HOST_PTR) != 0) {
    data = static_cast<std::byte *>(host_ptr);
    return;
  }
  allocation_ = context.allocator.allocate(size);
  data = allocation_.get();
  if (host_ptr != nullptr) {
    check(cpudev_device_copy(context.any_device().native, data, host_ptr, size));
  } else if (size <= largest_cleared) {
    std::memset(data, 0, size);
  }
  give_extent(data, size, flags, host_ptr == nullptr);
}

MemoryObject::MemoryObject(MemoryObject &whole, cl_mem_flags options,
                           const cl_buffer_region &region) noexcept
    : owner(whole.owner), parent(share(whole)), flags(options), data(whole.data + region.origin),
      size(region.size) {}

void MemoryObject::keep_defined() const {
  if (parent) {
    parent->keep_defined();
  } else if (allocation_) {
    give_extent(data, size, flags, false);
  } else {
    cpudev_extent_mark_written(data, size);
  }
}

MemoryObject::~MemoryObject() {
  destructors.run(handle_of(*this));
  owner->allocator.recycle(std::move(allocation_), size);
}

} // namespace cpudev::opencl
