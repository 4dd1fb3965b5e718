#include "core/allocator.hpp"

#include "core/checks.hpp"
#include "os/fork_guard.hpp"

#include <algorithm>
#include <bit>

namespace cpudev::opencl {
namespace {

constexpr size_t smallest_page = 4096;
constexpr size_t usual_huge_page = 2 << 20;
/// Kernels written for GPUs often stray a little past a buffer's end, where that does no harm.
constexpr size_t slack = 128;
/// Large arrays from malloc() start just past a page boundary. On some CPUs a copy takes three
/// times as long if its destination is slightly further into a page than its source (4K aliasing),
/// so large buffers start half a page in.
constexpr size_t large_lead = smallest_page / 2;
constexpr size_t most_spare_bytes = 512 << 20;
/// In a small container, spare blocks take no more than one part in this many.
constexpr size_t spare_share = 32;

} // namespace

Allocator::Allocator(const Device &device)
    : device_(device), largest_(device.fact<cl_ulong>(CPUDEV_DEVICE_INFO_MAX_MEM_ALLOC_SIZE)) {
  spares_.reserve(most_spare_bytes / usual_huge_page);
}

Allocation Allocator::allocate(size_t size, size_t alignment) {
  const bool is_large = size >= usual_huge_page;
  if (is_large && alignment == 0) {
    const os::ForkSafeLock lock(mutex_);
    for (size_t i = spares_.size(); i-- != 0;) {
      if (spares_[i].size == size) {
        Allocation found = std::move(spares_[i].allocation);
        spares_.erase(spares_.begin() + static_cast<std::ptrdiff_t>(i));
        spare_bytes_ -= size;
        return found;
      }
    }
  }
  cpudev_memory_options options{};
  options.struct_size = sizeof options;
  options.flags = is_large ? cpudev_memory_flags{CPUDEV_MEMORY_HUGE_PAGES} : 0;
  // Kernels look up a small table much faster if it lies within one page.
  options.alignment = alignment == 0 && size <= smallest_page ? std::bit_ceil(size) : alignment;
  // The checks take the library's block for the bounds.
  const cl_ulong room = is_checking() ? size : largest_;
  const auto padded = static_cast<size_t>(std::clamp<cl_ulong>(room, size, cl_ulong{size} + slack));
  const size_t lead =
      is_large && alignment == 0 && cl_ulong{padded} + large_lead <= room ? large_lead : 0;
  void *start = nullptr;
  check(translate(cpudev_memory_allocate(device_.native, lead + padded, &options, &start),
                  CPUDEV_ERROR_OUT_OF_MEMORY, CL_MEM_OBJECT_ALLOCATION_FAILURE));
  return Allocation(static_cast<std::byte *>(start) + lead, FreeMemory{lead});
}

void Allocator::recycle(Allocation allocation, size_t size) noexcept {
  const cl_ulong room = std::min<cl_ulong>(most_spare_bytes, largest_ / spare_share);
  if (!allocation || size < usual_huge_page || size > room || is_checking()) {
    return;
  }
  const os::ForkSafeLock lock(mutex_);
  for (spare_bytes_ += size; spare_bytes_ > room; spares_.erase(spares_.begin())) {
    spare_bytes_ -= spares_.front().size;
  }
  spares_.push_back({std::move(allocation), size});
}

} // namespace cpudev::opencl
