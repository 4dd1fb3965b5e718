#pragma once

#include "scheduler/skew.hpp"
#include "scheduler/tuning.hpp"

#include <atomic>

namespace cpudev::scheduler {

/// A work-stealing deque, which holds one thread's share of a job as an interval of units. Its
/// owner takes units from the front and thieves take them from the back, so the cache line stays
/// with one core until the first steal. The deque's index is its owner's worker index.
struct alignas(tuning::line_size) Deque {
  static constexpr std::uint32_t most_units = (1U << 31) - 1;

  /// A job's deques start unowned and end closed. Only the leader closes an unowned one.
  enum class Status : std::uint8_t { closed, unowned, owned, owned_and_awaited };

  struct State {
    Status status;
    std::uint32_t begin;
    std::uint32_t end;

    std::uint32_t units() const noexcept { return status == Status::closed ? 0 : end - begin; }

    bool was_closed_before(std::uint64_t round) const noexcept { return pack(*this) < round; }
  };

  /// In a DequeTree, a closed deque holds its round in place of an interval.
  static State closed_in(std::uint64_t round) noexcept { return unpack(round); }

  /// Where a deque's share begins, when `units` are split evenly.
  static std::uint32_t share_begin(std::uint64_t units, std::uint32_t deque,
                                   std::uint32_t deques) noexcept {
    return static_cast<std::uint32_t>(units * deque / deques);
  }

  State load() const noexcept { return unpack(word.load(std::memory_order_acquire)); }
  void store(State state) noexcept { word.store(pack(state), std::memory_order_release); }

  /// A compare-and-swap. On failure, `seen` receives the current state.
  bool replace(State &seen, State wanted) noexcept {
    std::uint64_t expected = pack(seen);
    if (word.compare_exchange_strong(expected, pack(wanted), std::memory_order_acq_rel,
                                     std::memory_order_acquire)) {
      return true;
    }
    seen = unpack(expected);
    return false;
  }

  void clear_times() noexcept {
    busy_ns = 0;
    slow.clear();
  }

  void open(State state) noexcept {
    clear_times();
    store(state);
  }

  /// Becomes the owner, if there is none. `seen` may be a guess.
  bool acquire(State seen) noexcept {
    while (seen.status == Status::unowned) {
      if (replace(seen, {Status::owned, seen.begin, seen.end})) {
        return true;
      }
    }
    return false;
  }

  /// For the owner. Returns whether the leader is asleep, waiting for this.
  bool close(State closed = {Status::closed, 0, 0}) noexcept {
    return unpack(word.exchange(pack(closed), std::memory_order_acq_rel)).status ==
           Status::owned_and_awaited;
  }

  static std::uint64_t pack(State state) noexcept {
    return std::uint64_t{static_cast<std::uint8_t>(state.status)} << 62 |
           std::uint64_t{state.begin} << 31 | state.end;
  }

  static State unpack(std::uint64_t bits) noexcept {
    return {static_cast<Status>(bits >> 62), static_cast<std::uint32_t>(bits >> 31) & most_units,
            static_cast<std::uint32_t>(bits) & most_units};
  }

  std::atomic<std::uint64_t> word{0};
  /// Time spent in the loop's body. The owner writes this and `slow`; the leader reads them once
  /// the deque is closed.
  std::uint64_t busy_ns = 0;
  SlowChunks slow;
};

} // namespace cpudev::scheduler
