#pragma once

#include "core/device.hpp"

#include <memory>
#include <mutex>
#include <vector>

namespace cpudev::opencl {

struct FreeMemory {
  /// How far into the library's block the allocation starts.
  size_t lead = 0;

  void operator()(std::byte *start) const noexcept { cpudev_memory_free(start - lead); }
};

using Allocation = std::unique_ptr<std::byte, FreeMemory>;

/// Allocates the memory of one context.
class Allocator {
public:
  explicit Allocator(const Device &device);

  /// Returns CL_DEVICE_MAX_MEM_ALLOC_SIZE.
  cl_ulong largest_size() const noexcept { return largest_; }

  /// The memory is aligned to 128 bytes at least, and is on huge pages if it can fill one.
  Allocation allocate(size_t size, size_t alignment = 0);
  /// Array libraries allocate for each temporary, and having Linux clear new pages for it
  /// costs more than most kernels. So a few large blocks are cached for requests of the same size.
  void recycle(Allocation allocation, size_t size) noexcept;

private:
  struct Spare {
    Allocation allocation;
    size_t size;
  };

  const Device &device_;
  cl_ulong largest_;
  std::mutex mutex_;
  /// The oldest block comes first.
  std::vector<Spare> spares_;
  size_t spare_bytes_ = 0;
};

} // namespace cpudev::opencl
