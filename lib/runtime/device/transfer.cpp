#include "device/transfer.hpp"

#include "check/extents.hpp"
#include "device/device.hpp"
#include "device/prefetch.hpp"
#include "os/streaming.hpp"

#include <bit>

namespace cpudev::device {
namespace {

/// Assumed for a machine that does not report its caches.
constexpr std::uint64_t usual_cache_size = 32 << 20;

/// A fill's block should stay in the level 1 cache, yet be long enough for memcpy's fastest loop.
constexpr std::size_t least_block_size = 8 << 10;

std::string_view checked_pattern(const void *pattern, std::size_t pattern_size, std::size_t size) {
  if (pattern == nullptr) {
    fail(CPUDEV_ERROR_INVALID_NULL_POINTER, "pattern is NULL");
  }
  if (pattern_size == 0) {
    fail(CPUDEV_ERROR_INVALID_SIZE, "pattern_size is 0");
  }
  if (size % pattern_size != 0) {
    fail(CPUDEV_ERROR_INVALID_SIZE, "size is ", size, ", which is not a multiple of the pattern's ",
         pattern_size, " bytes");
  }
  const std::string_view bytes(static_cast<const char *>(pattern), pattern_size);
  const bool is_uniform = size == 0 || bytes.starts_with(bytes.substr(1));
  return is_uniform ? bytes.substr(0, 1) : bytes;
}

} // namespace

bool outgrows_caches(std::uint64_t bytes, const scheduler::Team &team) noexcept try {
  const host::Topology &topology = root.device.load(std::memory_order_acquire)->topology();
  if (topology.last_level_cache_size == 0) {
    return bytes > usual_cache_size;
  }
  // Each thread reaches one last-level cache at most.
  return bytes >
         std::min(topology.last_level_cache_size, topology.caches.back().size * team.threads);
} catch (const std::exception &) {
  // The topology failed to load, which is no reason for a transfer to fail.
  return bytes > usual_cache_size;
}

void check_extent(const void *start, std::size_t size, const char *name) {
  if (start == nullptr && size != 0) {
    fail(CPUDEV_ERROR_INVALID_NULL_POINTER, name, " is NULL");
  }
  if (size > PTRDIFF_MAX || size > UINTPTR_MAX - address_of(start)) {
    fail(CPUDEV_ERROR_INVALID_RANGE, size, " bytes at ", name, " overflow the address space");
  }
}

Copy::Copy(void *destination, const void *source, std::size_t size)
    : destination_(static_cast<std::byte *>(destination)),
      source_(static_cast<const std::byte *>(source)), size_(size) {
  check_extent(destination, size, "destination");
  check_extent(source, size, "source");
  if (const std::size_t apart = distance_between(destination, source); apart < size) {
    fail(CPUDEV_ERROR_INVALID_VALUE, "source and destination overlap: they have ", size,
         " bytes, and start ", apart, " apart");
  }
}

template <bool streams>
std::int32_t Copy::copy_part(void *self, std::uint64_t begin, std::uint64_t end) noexcept {
  const auto &copy = *static_cast<const Copy *>(self);
  const auto size = static_cast<std::size_t>(end - begin);
  if constexpr (streams) {
    os::stream_copy(copy.destination_ + begin, copy.source_ + begin, size);
    os::finish_streaming();
  } else {
    std::memcpy(copy.destination_ + begin, copy.source_ + begin, size);
  }
  return 0;
}

Outcome Copy::run(const scheduler::Context &context) const noexcept {
  if (try_small(destination_, source_, size_)) {
    return {};
  }
  if (check::keeps_shadows()) [[unlikely]] {
    check::copy_shadow(address_of(destination_), address_of(source_), size_);
  }
  const bool streams = outgrows_caches(std::uint64_t{2} * size_, context.team);
  return scheduler::run(context, byte_range(streams ? copy_part<true> : copy_part<false>,
                                            const_cast<Copy *>(this), size_));
}

Fill::Fill(void *destination, const void *pattern, std::size_t pattern_size, std::size_t size)
    : destination_(static_cast<std::byte *>(destination)), size_(size) {
  check_extent(destination, size, "destination");
  pattern_ = checked_pattern(pattern, pattern_size, size);
  block_size_ = pattern_.size();
  while (block_size_ < least_block_size) {
    block_size_ *= 2;
  }
}

void Fill::write(std::size_t begin, std::size_t size) const noexcept {
  std::byte *const start = destination_ + begin;
  if (pattern_.size() == 1) {
    std::memset(start, pattern_[0], size);
    return;
  }
  // Writes one pattern, rotated to its phase at `begin`, and then doubles what is written so far.
  const std::size_t phase = begin % pattern_.size();
  const std::size_t head = std::min(pattern_.size() - phase, size);
  std::size_t done = std::min(pattern_.size(), size);
  std::memcpy(start, pattern_.data() + phase, head);
  std::memcpy(start + head, pattern_.data(), done - head);
  while (done < size) {
    const std::size_t step = std::min({done, block_size_, size - done});
    std::memcpy(start + done, start, step);
    done += step;
  }
}

template <bool streams>
std::int32_t Fill::fill_part(void *self, std::uint64_t begin, std::uint64_t end) noexcept {
  const auto &fill = *static_cast<const Fill *>(self);
  const auto size = static_cast<std::size_t>(end - begin);
  const std::size_t block = streams ? std::min(size, fill.block_size_) : size;
  fill.write(static_cast<std::size_t>(begin), block);
  if constexpr (streams) {
    std::byte *const start = fill.destination_ + begin;
    for (std::size_t done = block; done < size; done += block) {
      os::stream_copy(start + done, start, std::min(block, size - done));
    }
    os::finish_streaming();
  }
  return 0;
}

Outcome Fill::run(const scheduler::Context &context) const noexcept {
  if (check::keeps_shadows()) [[unlikely]] {
    check::mark_written(address_of(destination_), size_);
  }
  if (size_ < least_shared_fill) {
    if (size_ != 0) {
      write(0, size_);
    }
    return {};
  }
  scheduler::Range range =
      byte_range(outgrows_caches(size_, context.team) ? fill_part<true> : fill_part<false>,
                 const_cast<Fill *>(this), size_);
  range.identity += pattern_.size() == 1 ? 0 : 1;
  return scheduler::run(context, range);
}

Prefetch::Prefetch(const void *address, std::size_t size)
    : start_(address_of(address)), size_(std::min(size, most_prefetched_bytes)) {
  check_extent(address, size, "address");
}

Outcome Prefetch::run(const scheduler::Context &context) const noexcept {
  const auto prefetch_part = [](void *self, std::uint64_t begin, std::uint64_t end) {
    const auto start = static_cast<std::uintptr_t>(static_cast<Prefetch *>(self)->start_ + begin);
    prefetch(std::bit_cast<const void *>(start), static_cast<std::size_t>(end - begin));
    return 0;
  };
  return scheduler::run(context, byte_range(prefetch_part, const_cast<Prefetch *>(this), size_));
}

} // namespace cpudev::device
