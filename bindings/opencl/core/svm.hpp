// Shared virtual memory: the allocations of clSVMAlloc.
#pragma once

#include "core/allocator.hpp"
#include "support/address_map.hpp"

#include <mutex>
#include <optional>

namespace cpudev::opencl {

struct Context;

/// The live allocations of one context. The library's own table cannot replace this one: it does
/// not know their context, their size without padding, or that they are not buffers.
class SvmTable {
public:
  /// Takes ownership of the allocation, and returns its address.
  void *add(Allocation allocation, size_t size);
  /// Frees the allocation that starts at `base`. Returns false if none does.
  bool remove(const void *base);
  /// Returns the number of bytes from `pointer` to the end of the allocation that holds it.
  std::optional<size_t> bytes_from(const void *pointer);

private:
  using Map = AddressMap<Allocation>;

  std::mutex mutex_;
  Map allocations_;
};

/// The allocation keeps the context alive, because clSVMFree needs the context.
void *allocate_svm(Context &context, size_t size, size_t alignment);
/// Does nothing with a pointer that allocate_svm() did not return.
void free_svm(Context &context, void *pointer);

} // namespace cpudev::opencl
