// The allocations that the application knows by address: shared virtual memory (SVM) and unified
// shared memory (USM).
#pragma once

#include "core/allocator.hpp"
#include "support/address_map.hpp"

#include <atomic>
#include <mutex>
#include <optional>

namespace cpudev::opencl {

struct Context;

/// What clGetMemAllocInfoINTEL tells. The defaults describe an unknown pointer.
struct AllocationInfo {
  void *base = nullptr;
  size_t size = 0;
  cl_unified_shared_memory_type_intel type = CL_MEM_TYPE_UNKNOWN_INTEL;
  cl_device_id device = nullptr;
  cl_mem_alloc_flags_intel flags = 0;
};

/// The live allocations of one context. The library's own table cannot replace this one: it does
/// not know their context, their size without padding, or that they are not buffers.
class AllocationTable {
public:
  /// The `owner` allocates, and stays alive while it has allocations, since freeing one needs it.
  explicit AllocationTable(Context &owner) noexcept : owner_(owner) {}

  /// Allocates `info.size` bytes. An `alignment` of zero is that of the largest type.
  void *allocate(AllocationInfo info, size_t alignment, cl_svm_mem_flags svm_flags = 0);
  /// Frees the allocation that starts at `base`. Returns false if none does.
  bool free(const void *base);

  /// Describes the allocation that holds the byte at `pointer`.
  AllocationInfo find(const void *pointer);
  /// Returns the number of bytes from `pointer` to the end of the allocation that holds it.
  std::optional<size_t> bytes_from(const void *pointer);
  bool is_empty() const noexcept { return count_.load(std::memory_order_relaxed) == 0; }

private:
  struct Entry {
    Allocation allocation;
    AllocationInfo info;
    /// Whether the allocator may hand the memory out again.
    bool is_reusable;
  };
  using Map = AddressMap<Entry>;

  Context &owner_;
  std::mutex mutex_;
  Map allocations_;
  std::atomic<size_t> count_{0};
};

} // namespace cpudev::opencl
