#pragma once

#include "scheduler/range.hpp"
#include "scheduler/skew.hpp"

#include <algorithm>
#include <bit>

namespace cpudev::scheduler {

/// How long a loop took the last time that it ran with a similar count, summed over threads, and
/// how finely it should be cut.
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

  Fineness fineness() const noexcept {
    if (expected_ < tuning::least_skew) {
      return 0;
    }
    return expected_ == unknown ? tuning::first_fineness : stored_fineness();
  }

  /// For a launch that ran in one piece.
  void record(std::uint64_t ns) const noexcept {
    if (has_changed(ns)) [[unlikely]] {
      store(with_memory(ns), 0);
    }
  }

  /// For a job, which also tells what would have balanced it.
  void record(std::uint64_t ns, SlowChunks::Demand demand) const noexcept {
    if (ns < tuning::least_skew) {
      record(ns);
      return;
    }
    const Fineness last = stored_fineness();
    std::atomic<Place> &place = slow_place();
    const Fineness next = next_fineness(last, place.load(std::memory_order_relaxed), demand, ns);
    if (demand.fineness != 0) {
      place.store(demand.place, std::memory_order_relaxed);
    }
    if (next != last || has_changed(ns)) [[unlikely]] {
      store(with_memory(ns), next);
    }
  }

private:
  static constexpr int index_bits = 8;
  static constexpr std::uint64_t noise_ns = 200;
  static constexpr std::uint64_t fineness_mask = 31;
  static_assert(tuning::most_fineness <= fineness_mask);

  bool has_changed(std::uint64_t ns) const noexcept {
    const std::uint64_t change = ns > expected_ ? ns - expected_ : expected_ - ns;
    return expected_ == unknown || change > expected_ / 4 + noise_ns;
  }

  /// A long time is forgotten by halves. A kernel that has work only every few launches is then
  /// shared from its start, at the price of a few needless wake-ups after each long one.
  std::uint64_t with_memory(std::uint64_t ns) const noexcept {
    return expected_ != unknown && expected_ >= tuning::worth_waking ? std::max(ns, expected_ / 2)
                                                                     : ns;
  }

  Fineness stored_fineness() const noexcept {
    const std::uint64_t entry = entry_->load(std::memory_order_relaxed);
    return entry >> 32 == tag_ ? entry & fineness_mask : 0;
  }

  void store(std::uint64_t ns, Fineness fineness) const noexcept {
    const std::uint64_t scaled = (std::min<std::uint64_t>(ns, INT32_MAX) << 8) / scale_;
    entry_->store(std::uint64_t{tag_} << 32 | (scaled & ~fineness_mask) | fineness,
                  std::memory_order_relaxed);
  }

  struct alignas(64) Set {
    /// A tag, then the time that the loop would take at the next power of two. The time's
    /// lowest bits, which are below its noise, hold the fineness.
    std::atomic<std::uint64_t> entries[7];
    /// For each entry, where the loop last had its longest slow chunk.
    std::atomic<Place> slow_places[7];
    std::atomic<std::uint8_t> evictions;
  };

  static_assert(sizeof(Set) == 64);

  static Set table_[1 << index_bits];

  /// Finds the set from the entry's address, which spares short launches a field.
  std::atomic<Place> &slow_place() const noexcept {
    const std::uintptr_t offset =
        reinterpret_cast<std::uintptr_t>(entry_) - reinterpret_cast<std::uintptr_t>(table_);
    return table_[offset / sizeof(Set)].slow_places[offset % sizeof(Set) / sizeof *entry_];
  }

  std::atomic<std::uint64_t> *entry_;
  std::uint64_t expected_ = unknown;
  std::uint32_t tag_;
  /// The count's leading eight bits.
  std::uint32_t scale_;
};

constinit inline History::Set History::table_[1 << index_bits]{};

} // namespace cpudev::scheduler
