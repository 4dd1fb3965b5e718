#pragma once

#include "device.hpp"

#include "os/fork_guard.hpp"

#include <map>
#include <memory>
#include <mutex>
#include <optional>

namespace cpudev::opencl {

struct FreeMemory {
  /// How far into the library's block the allocation starts.
  size_t lead = 0;

  void operator()(std::byte *start) const noexcept { cpudev_memory_free(start - lead); }
};

using Allocation = std::unique_ptr<std::byte, FreeMemory>;

/// The memory of one context.
class Allocator {
public:
  explicit Allocator(const Device &device);

  /// Checks that a buffer of `size` bytes is within the device's limit.
  void check_size(size_t size) const;

  /// Aligned to 128 bytes at least, and on huge pages if it can fill one. Given an `alignment`, it
  /// starts a block of the library's, so cpudev_memory_free() takes it too.
  Allocation allocate(size_t size, size_t alignment = 0);
  /// Array libraries make a buffer for each temporary, and having Linux clear new pages for it
  /// costs more than most kernels. So a few large blocks wait for another buffer of their size.
  void recycle(Allocation allocation, size_t size) noexcept;

  // The allocations of clSVMAlloc.
  void add_shared(const void *start, size_t size);
  /// False if none starts there.
  bool remove_shared(const void *start);
  /// The bytes from `address` to the end of the one that holds it.
  std::optional<size_t> shared_bytes_from(const void *address);

private:
  struct Spare {
    Allocation allocation;
    size_t size;
  };

  const Device &device_;
  cl_ulong largest_;
  std::mutex mutex_;
  /// Oldest first.
  std::vector<Spare> spares_;
  size_t spare_bytes_ = 0;
  /// Sizes by address.
  std::map<std::uintptr_t, size_t> shared_;
};

} // namespace cpudev::opencl
