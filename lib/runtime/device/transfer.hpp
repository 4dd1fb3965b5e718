// Copies, fills and prefetches. Making one checks its ranges; it can then run many times.
#pragma once

#include "check/mode.hpp"
#include "scheduler/range.hpp"
#include "support/address.hpp"

#include <algorithm>
#include <cstring>
#include <string>

namespace cpudev::device {

/// A smaller transfer takes less time than handing part of it to another core.
inline constexpr std::size_t least_shared_copy = 64 << 10;
inline constexpr std::size_t least_shared_fill = 96 << 10;

/// Shares start on multiples of this many bytes.
inline constexpr std::size_t transfer_grain = 1024;

/// A loop over a transfer's bytes.
inline scheduler::Range byte_range(cpudev_range_fn fn, void *user, std::uint64_t bytes,
                                   std::uint64_t grain = transfer_grain) noexcept {
  return {.fn = fn, .user = user, .count = bytes, .grain = grain, .counts_bytes = true};
}

/// Whether a transfer that touches this many bytes should bypass the team's caches. memcpy decides
/// that for each call, so it would never do so for the short chunks of a long transfer.
bool outgrows_caches(std::uint64_t bytes, const scheduler::Team &team) noexcept;

inline std::size_t distance_between(const void *one, const void *other) noexcept {
  return std::max(address_of(one), address_of(other)) -
         std::min(address_of(one), address_of(other));
}

/// Throws unless `size` bytes could lie at `start`.
void check_extent(const void *start, std::size_t size, const char *name);

/// Whether a range is shorter than `limit` but not empty, and would pass check_extent().
inline bool is_small_extent(const void *start, std::size_t size, std::size_t limit) noexcept {
  return size - 1 < limit - 1 && address_of(start) - 1 < UINTPTR_MAX - limit;
}

class Copy {
public:
  Copy(void *destination, const void *source, std::size_t size);

  /// Does a small, valid copy on this thread. Returns false for any other.
  static bool try_small(void *destination, const void *source, std::size_t size) noexcept {
    if (!is_small_extent(destination, size, least_shared_copy) ||
        !is_small_extent(source, size, least_shared_copy) ||
        distance_between(destination, source) < size || check::keeps_shadows()) {
      return false;
    }
    std::memcpy(destination, source, size);
    return true;
  }

  Outcome run(const scheduler::Context &context) const noexcept;

private:
  template <bool streams>
  static std::int32_t copy_part(void *self, std::uint64_t begin, std::uint64_t end) noexcept;

  std::byte *destination_;
  const std::byte *source_;
  std::size_t size_;
};

class Fill {
public:
  /// Copies the pattern.
  Fill(void *destination, const void *pattern, std::size_t pattern_size, std::size_t size);

  /// Does a small, valid fill with one byte on this thread. Returns false for any other.
  static bool try_small(void *destination, const void *pattern, std::size_t pattern_size,
                        std::size_t size) noexcept {
    if (pattern_size != 1 || pattern == nullptr ||
        !is_small_extent(destination, size, least_shared_fill) || check::keeps_shadows()) {
      return false;
    }
    std::memset(destination, *static_cast<const unsigned char *>(pattern), size);
    return true;
  }

  Outcome run(const scheduler::Context &context) const noexcept;

private:
  template <bool streams>
  static std::int32_t fill_part(void *self, std::uint64_t begin, std::uint64_t end) noexcept;

  /// Fills `size` bytes from offset `begin` with ordinary stores.
  void write(std::size_t begin, std::size_t size) const noexcept;

  std::byte *destination_;
  std::size_t size_;
  /// Shortened to one byte if all the bytes of the given pattern are equal.
  std::string pattern_;
  /// The bytes in the run of whole patterns that is built once and then copied along.
  std::size_t block_size_;
};

class Prefetch {
public:
  Prefetch(const void *address, std::size_t size);

  Outcome run(const scheduler::Context &context) const noexcept;

private:
  std::uintptr_t start_;
  std::size_t size_;
};

} // namespace cpudev::device
