#pragma once

#include "scheduler/deque.hpp"
#include "scheduler/index_set.hpp"

#include <memory>
#include <optional>

namespace cpudev::scheduler {

/// A wide job's deques, beyond the first few, kept so that no thread has to visit them all.
///
/// - **Opening.** Each launch is a *round*, and a closed deque holds the round that closed it. The
///   first thread to look at one from an earlier round opens it. Every round closes all of its
///   deques, so a thread that is a round behind can open none.
/// - **Searching.** One set holds the deques that have units, and another those that no thread has
///   begun.
/// - **Closing.** Eight deques make a *block*, eight blocks a larger one, and so on. A block's
///   last thread adds up its times and closes it, and the leader waits only for whole blocks.
///
/// Any thread may call acquire(). The rest is for the leader, and for owners of the job's deques.
/// The calls are kept out of line, where they do not slow a narrow job.
class DequeTree {
public:
  /// Deques before this one are not in the tree: for so few, visiting each is quicker.
  static constexpr std::uint32_t first = IndexSet::fan_out;

  /// `deques` is the job's whole array.
  DequeTree(Deque *deques, std::uint32_t capacity);

  /// Starts a round, in which `units` are split over `width` deques.
  void open(std::uint32_t units, std::uint32_t width, std::uint32_t widest,
            std::optional<std::uint32_t> leader_deque) noexcept;
  /// Adds empty deques, up to the widest.
  void widen() noexcept;

  /// Takes an unowned deque, this one if it can.
  std::optional<std::uint32_t> acquire(std::uint32_t preferred) noexcept;
  /// The deque's owner will not release it, and is going to close it.
  void begin(std::uint32_t deque) noexcept;
  /// Returns whether the leader must be woken. The job may have ended by then.
  bool close(std::uint32_t deque, std::uint32_t longest_chunk) noexcept;

  /// Call after taking a deque's last unit, and after giving units to an empty one.
  [[gnu::noinline]] void flip_has_units(std::uint32_t deque) noexcept {
    with_units(round()).flip(deque);
  }

  /// Offers deques that have units, starting near the thief's, until one is accepted.
  template <class Accept> bool find_victim(std::uint32_t thief, const Accept &accept) noexcept {
    return find(with_units(round()), first, round().width(), thief, accept);
  }

  /// The largest block that has this deque in it, or else the deque alone. A block leaves out the
  /// leader's deque, and does not mix those that widen() adds with the others.
  struct Block {
    /// Has the block's times, and is closed when all of its deques are.
    Deque &whole;
    std::uint32_t end;
  };
  Block block_of(std::uint32_t deque) noexcept;

  /// Offers each deque in `[from, end)` that no thread has begun, until one is accepted.
  template <class Accept>
  bool find_unbegun(std::uint32_t from, std::uint32_t end, const Accept &accept) noexcept {
    return find(unbegun(round()), from, end, 0, accept);
  }

private:
  struct Round {
    static constexpr int width_bits = 16;
    std::uint64_t bits;

    std::uint64_t number() const noexcept { return bits >> width_bits; }
    std::uint32_t width() const noexcept { return bits & ((1U << width_bits) - 1); }
  };

  struct Tally {
    Deque whole;
    /// Rises by eight in each round that uses the block.
    std::atomic<std::uint32_t> closed_parts{0};
  };

  Round round() const noexcept { return {round_.load(std::memory_order_acquire)}; }

  IndexSet with_units(Round now) const noexcept {
    return {with_units_.get(), levels_, now.number(), first_width_.load(std::memory_order_relaxed)};
  }
  IndexSet unbegun(Round now) const noexcept {
    return {unbegun_.get(), levels_, now.number(), UINT32_MAX};
  }

  template <class Accept>
  bool find(const IndexSet &set, std::uint32_t from, std::uint32_t end, std::uint32_t near,
            const Accept &accept) noexcept {
    return set.find(from, end, near, [&](std::uint32_t deque) {
      look_at(deque, round());
      return accept(deque);
    });
  }

  Deque::State share_of(std::uint32_t deque, Deque::Status status) const noexcept;
  /// Returns the deque's state, having opened it if no thread had.
  Deque::State look_at(std::uint32_t deque, Round now) noexcept;
  std::uint32_t top_level(std::uint32_t deque) const noexcept;
  Tally &tally(std::uint32_t level, std::uint32_t deque) const noexcept;
  Deque &whole(std::uint32_t level, std::uint32_t deque) const noexcept;

  Deque *const deques_;
  const std::uint32_t levels_;
  std::unique_ptr<IndexSet::Node[]> with_units_;
  std::unique_ptr<IndexSet::Node[]> unbegun_;
  std::unique_ptr<Tally[]> tallies_;

  alignas(tuning::line_size) std::atomic<std::uint64_t> round_{0};
  // Atomic, because a thread that is a round behind reads them too.
  std::atomic<std::uint32_t> units_{0};
  std::atomic<std::uint32_t> first_width_{0};
  std::uint32_t widest_ = 0;
  /// 0 if the leader has none.
  std::uint32_t leader_deque_ = 0;
};

} // namespace cpudev::scheduler
