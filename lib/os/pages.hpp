// Memory from the kernel and the C library.
#pragma once

#include "os/hwloc.hpp"

#include <cstddef>

namespace cpudev::os {

struct BlockDeleter {
  /// Zero for a block of the heap.
  std::size_t mapped_size = 0;

  void operator()(std::byte *start) const noexcept;
};

using Block = std::unique_ptr<std::byte, BlockDeleter>;

// Alignments and page sizes are powers of two. Each of these throws if memory runs out.

Block allocate_from_heap(std::size_t size, std::size_t alignment);

/// Pages that nothing else shares, enough for `size` rounded up to a multiple of `unit`.
Block map_pages(std::size_t size, std::size_t alignment, std::size_t unit);

/// Huge pages from the administrator's pool.
Block map_reserved_pages(std::size_t size, std::size_t alignment, std::size_t page_size);

/// Faults in a mapping's reserved pages now. Its nodes may have too few of them, which would
/// otherwise show later as a SIGBUS.
void claim_reserved_pages(const Block &mapping);

/// Zero if the kernel has no transparent huge pages.
std::size_t transparent_huge_page_size();

/// Makes a mapping of code executable and read-only. Returns false if the system forbids that.
bool make_executable(const Block &mapping) noexcept;

void ask_for_huge_pages(const Block &mapping) noexcept;

/// Has a mapping's pages come from `nodes` alone. Returns 0 or an errno.
int bind_pages(const Block &mapping, hwloc_topology_t machine, std::span<const std::uint32_t> nodes,
               hwloc_membind_policy_t policy);

} // namespace cpudev::os
