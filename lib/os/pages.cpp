#include "os/pages.hpp"

#include "os/files.hpp"
#include "os/process.hpp"
#include "support/error.hpp"
#include "support/parse.hpp"

#include <bit>
#include <cerrno>
#include <cstdlib>

#include <sys/mman.h>

namespace cpudev::os {
namespace {

std::size_t size_of(const Block &mapping) noexcept { return mapping.get_deleter().mapped_size; }

[[noreturn]] void refuse(std::size_t size, std::size_t alignment) {
  fail(CPUDEV_ERROR_OUT_OF_MEMORY, "cannot allocate ", size, " bytes aligned to ", alignment);
}

/// Maps enough to hold an aligned block, and gives back both ends. Null on failure.
Block map(std::size_t size, std::size_t alignment, std::size_t unit, std::size_t page_size,
          int flags) noexcept {
  const std::size_t length = size + -size % unit;
  const std::size_t slack = std::max(alignment, page_size) - page_size;
  if (length < size || length > SIZE_MAX - slack) {
    return {};
  }
  void *mapping = mmap(nullptr, length + slack, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | flags, -1, 0);
  if (mapping == MAP_FAILED) {
    return {};
  }
  const std::size_t head = -reinterpret_cast<std::uintptr_t>(mapping) % alignment;
  std::byte *start = static_cast<std::byte *>(mapping) + head;
  if (head != 0) {
    munmap(mapping, head);
  }
  if (head != slack) {
    munmap(start + length, slack - head);
  }
  return {start, BlockDeleter{length}};
}

} // namespace

void BlockDeleter::operator()(std::byte *start) const noexcept {
  if (mapped_size != 0) {
    munmap(start, mapped_size);
  } else {
    std::free(start);
  }
}

Block allocate_from_heap(std::size_t size, std::size_t alignment) {
  void *start = nullptr;
  if (posix_memalign(&start, alignment, size) != 0) {
    refuse(size, alignment);
  }
  return Block(static_cast<std::byte *>(start));
}

Block map_pages(std::size_t size, std::size_t alignment, std::size_t unit) {
  Block mapping = map(size, alignment, unit, system_page_size(), 0);
  if (!mapping) {
    refuse(size, alignment);
  }
  return mapping;
}

Block map_reserved_pages(std::size_t size, std::size_t alignment, std::size_t page_size) {
  const auto size_flag = static_cast<unsigned>(std::countr_zero(page_size)) << MAP_HUGE_SHIFT;
  Block mapping =
      map(size, alignment, page_size, page_size, MAP_HUGETLB | static_cast<int>(size_flag));
  if (!mapping) {
    fail(CPUDEV_ERROR_OUT_OF_MEMORY, "too few reserved pages are free for ", size,
         " bytes; /sys/kernel/mm/hugepages/hugepages-", page_size / 1024,
         "kB/nr_hugepages sets how many there are");
  }
  return mapping;
}

void claim_reserved_pages(const Block &mapping) {
  // MADV_POPULATE_WRITE, which glibc names only from 2.35. Linux before 5.14 answers EINVAL.
  constexpr int populate_write = 23;
  if (madvise(mapping.get(), size_of(mapping), populate_write) != 0 && errno != EINVAL) {
    fail(CPUDEV_ERROR_OUT_OF_MEMORY,
         "the NUMA nodes or the cgroup have too few reserved pages for ", size_of(mapping),
         " bytes");
  }
}

std::size_t transparent_huge_page_size() {
  const std::string text =
      system_files().read("/sys/kernel/mm/transparent_hugepage/hpage_pmd_size");
  const auto size = static_cast<std::size_t>(parse::number(text).value_or(0));
  return std::has_single_bit(size) ? size : 0;
}

bool make_executable(const Block &mapping) noexcept {
  char *start = reinterpret_cast<char *>(mapping.get());
  __builtin___clear_cache(start, start + size_of(mapping));
  return mprotect(start, size_of(mapping), PROT_READ | PROT_EXEC) == 0;
}

void ask_for_huge_pages(const Block &mapping) noexcept {
  madvise(mapping.get(), size_of(mapping), MADV_HUGEPAGE);
}

int bind_pages(const Block &mapping, hwloc_topology_t machine, std::span<const std::uint32_t> nodes,
               hwloc_membind_policy_t policy) {
  const HwlocBitmap set = make_bitmap(nodes);
  const int result = hwloc_set_area_membind(machine, mapping.get(), size_of(mapping), set.get(),
                                            policy, HWLOC_MEMBIND_BYNODESET | HWLOC_MEMBIND_STRICT);
  return result == 0 ? 0 : errno;
}

} // namespace cpudev::os
