// The process's ranges of memory whose bounds the checks know, and the shadows of those that
// started undefined. The library's allocations are one level. The extents that callers add are
// another, which takes precedence. Within a level, ranges do not overlap.
#pragma once

#include "check/mode.hpp"
#include "target/checks.hpp"

#include <cpudev/check.h>

#include <memory>
#include <vector>

namespace cpudev::check {

/// Every object of kind `of_runtime` is one of these.
struct Extent : target::CheckedObject {
  enum class Origin : std::uint8_t { unknown, null, allocation, added, argument, local_argument };

  static Extent of(Origin origin, std::uint64_t start, std::uint64_t size) noexcept;
  /// It allows every access.
  static Extent unknown() noexcept;

  std::uint64_t end() const noexcept { return start + size; }

  Origin origin;
  bool is_freed;
  /// Unlike `readable`, it stays when the memory is freed.
  std::uint64_t size;
  /// The argument that it stands for, if any.
  std::optional<std::uint32_t> parameter;
};

/// `is_padded` tells that no other object starts at its end.
void add_allocation(const void *start, std::size_t size, bool is_padded);
/// The extents that were added within it end.
void mark_freed(const void *start) noexcept;
void remove_allocation(const void *start) noexcept;

void add_extent(const cpudev_extent &extent);
void remove_extent(const void *start);

/// What a pointer with this value may reach.
Extent extent_at(std::uint64_t address) noexcept;

/// The answers of extent_at() at one moment, for any thread to read without a lock.
class Snapshot {
public:
  /// Launches share one until an extent changes.
  static std::shared_ptr<const Snapshot> take();

  const Extent &at(std::uint64_t address) const noexcept;

private:
  /// Ascending from zero. Each extent is the answer from its address up to the next.
  std::vector<std::uint64_t> addresses_;
  std::vector<Extent> extents_;
};

/// A range that has a shadow throughout, or nowhere.
struct ShadowSpan {
  std::uint64_t start = 0;
  std::uint64_t end = 0;
  /// A bit is 1 once it is defined, so that fresh pages stand for undefined memory at no cost.
  /// Null if the range is always defined.
  std::shared_ptr<std::uint8_t> defined;
};

ShadowSpan shadow_at(std::uint64_t address) noexcept;

void mark_written(std::uint64_t start, std::uint64_t size) noexcept;
/// For code that may have written anywhere.
void mark_all_written() noexcept;
/// The ranges do not overlap.
void copy_shadow(std::uint64_t to, std::uint64_t from, std::uint64_t size) noexcept;

} // namespace cpudev::check
