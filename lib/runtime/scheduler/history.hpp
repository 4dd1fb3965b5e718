#pragma once

#include "scheduler/range.hpp"

#include <algorithm>
#include <bit>

namespace cpudev::scheduler {

/// How long a loop took the last time that it ran with a similar count, summed over threads.
///
/// All threads share one table, and write to it only when a time has changed markedly. A loop whose
/// entry is evicted requests helpers needlessly, so the table is set-associative.
class History {
public:
  static constexpr std::uint64_t unknown = UINT64_MAX;

  explicit History(const Range &range) noexcept {
    const int leading_zeros = std::countl_zero(range.count);
    const std::uint64_t hash =
        (range.identity * 64 + static_cast<std::uint64_t>(leading_zeros)) * 0x9e3779b97f4a7c15;
    Set &set = table_[hash >> (64 - index_bits)];
    tag_ = static_cast<std::uint32_t>(hash >> 22) | 1;
    scale_ = static_cast<std::uint32_t>(range.count << leading_zeros >> 56);
    for (std::atomic<std::uint64_t> &place : set.entries) {
      // Entries fill from the front and are never emptied.
      if (const std::uint64_t entry = place.load(std::memory_order_relaxed);
          entry >> 32 == tag_ || entry == 0) {
        entry_ = &place;
        expected_ = entry != 0 ? (entry & UINT32_MAX) * scale_ >> 8 : unknown;
        return;
      }
    }
    entry_ = &set.entries[set.evictions.fetch_add(1, std::memory_order_relaxed) %
                          std::size(set.entries)];
  }

  /// An odd number that identifies the loop at this size.
  std::uint32_t tag() const noexcept { return tag_; }
  std::uint64_t expected_ns() const noexcept { return expected_; }

  void record(std::uint64_t ns) const noexcept {
    const std::uint64_t change = ns > expected_ ? ns - expected_ : expected_ - ns;
    if (expected_ == unknown || change > expected_ / 4 + noise_ns) [[unlikely]] {
      const std::uint64_t scaled = (std::min<std::uint64_t>(ns, INT32_MAX) << 8) / scale_;
      entry_->store(std::uint64_t{tag_} << 32 | scaled, std::memory_order_relaxed);
    }
  }

private:
  static constexpr int index_bits = 8;
  static constexpr std::uint64_t noise_ns = 200;

  struct alignas(64) Set {
    /// A tag, then the time that the loop would take at the next power of two.
    std::atomic<std::uint64_t> entries[7];
    std::atomic<std::uint32_t> evictions;
  };

  static Set table_[1 << index_bits];

  std::atomic<std::uint64_t> *entry_;
  std::uint64_t expected_ = unknown;
  std::uint32_t tag_;
  /// The count's leading eight bits.
  std::uint32_t scale_;
};

constinit inline History::Set History::table_[1 << index_bits]{};

} // namespace cpudev::scheduler
