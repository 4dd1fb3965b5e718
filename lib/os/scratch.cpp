#include "os/scratch.hpp"

#include "os/process.hpp"
#include "support/error.hpp"
#include "support/thread_exit.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <utility>

#include <sys/mman.h>

namespace cpudev::os {
namespace {

using Block = Scratch::Block;

/// The blocks that a thread keeps, the smaller first: one for local memory and one for a stack.
constinit thread_local std::array<Block, 2> kept;

void unmap(Block block) noexcept {
  if (block.data != nullptr) {
    munmap(block.data - system_page_size(), block.size + system_page_size());
  }
}

void unmap_kept() noexcept { std::ranges::for_each(std::exchange(kept, {}), unmap); }

Block map(std::size_t size) {
  const std::size_t guard = system_page_size();
  // Powers of two keep slowly growing requests from mapping each time; untouched pages are free.
  const std::size_t rounded = std::max(size < (1U << 24) ? std::bit_ceil(size) : size, guard);
  void *start = mmap(nullptr, rounded + guard, PROT_READ | PROT_WRITE,
                     MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (start == MAP_FAILED) {
    fail(CPUDEV_ERROR_OUT_OF_MEMORY, "cannot map ", size,
         " bytes for a kernel's local memory or stack");
  }
  mprotect(start, guard, PROT_NONE);
  at_thread_exit<unmap_kept>();
  return {static_cast<std::byte *>(start) + guard, rounded};
}

} // namespace

void Scratch::acquire(std::size_t size) {
  for (Block &block : kept) {
    if (block.size >= size) {
      block_ = std::exchange(block, {});
      return;
    }
  }
  block_ = map(size);
}

void Scratch::release() noexcept {
  Block leaving = block_;
  for (Block *block : {&kept[1], &kept[0]}) {
    if (leaving.size > block->size) {
      std::swap(leaving, *block);
    }
  }
  unmap(leaving);
}

} // namespace cpudev::os
