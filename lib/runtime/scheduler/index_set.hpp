#pragma once

#include "scheduler/tuning.hpp"

#include <algorithm>
#include <atomic>
#include <bit>

namespace cpudev::scheduler {

/// A set of small numbers that many threads change and search at once, without locks. It is a tree
/// of bit masks, each in its own cache line. A leaf has a bit for each of eight numbers, and a node
/// above has one for each child that is not empty, so most changes write only to a leaf.
///
/// The thread that empties or starts a mask flips its parent's bit. Flips commute, so the tree is
/// exact whenever no change is under way. During one, a search can miss members, unless the set
/// only shrinks.
///
/// An object is a view of the nodes in one *round*. A node last written in an earlier round counts
/// as holding its part of `[0, initial)`, so a new round fills the set without a write.
class IndexSet {
public:
  struct alignas(tuning::line_size) Node {
    /// The round, above the mask.
    std::atomic<std::uint64_t> word{0};
  };

  static constexpr std::uint32_t fan_out = 8;

  static constexpr std::uint32_t levels_for(std::uint32_t capacity) noexcept {
    return (static_cast<std::uint32_t>(std::bit_width(std::max(capacity, 2U) - 1)) + 2) / 3;
  }

  /// The numbers below a node at this level. Leaves are at level 1.
  static constexpr std::uint32_t span(std::uint32_t level) noexcept { return 1U << 3 * level; }

  /// The position of the node at `level` that has `index` below it. The root comes first.
  static constexpr std::uint32_t position(std::uint32_t levels, std::uint32_t level,
                                          std::uint32_t index) noexcept {
    return span(levels - level) / (fan_out - 1) + index / span(level);
  }

  static constexpr std::uint32_t nodes_for(std::uint32_t capacity) noexcept {
    return position(levels_for(capacity), 1, capacity - 1) + 1;
  }

  /// Rounds count from 1.
  constexpr IndexSet(Node *nodes, std::uint32_t levels, std::uint64_t round,
                     std::uint32_t initial) noexcept
      : nodes_(nodes), stamp_(round << fan_out), levels_(levels), initial_(initial) {}

  /// Whether every member has been taken out.
  bool is_drained() const noexcept { return nodes_[0].word.load() == stamp_; }

  bool contains(std::uint32_t index) const noexcept {
    return (mask(node(1, index).load(), 1, index) & bit(1, index)) != 0;
  }

  /// Adds a number that is absent, or removes one that is present.
  void flip(std::uint32_t index) const noexcept { flip_from(1, index); }

  /// Removes a number. False if it was absent.
  bool take(std::uint32_t index) const noexcept {
    const std::uint32_t own = bit(1, index);
    const std::uint32_t before = current(1, index).fetch_and(~std::uint64_t{own}) & all;
    if (before == own) {
      flip_from(2, index);
    }
    return (before & own) != 0;
  }

  /// Offers the members in `[begin, end)` until one is accepted, and returns whether one was. It
  /// starts with `near` and its neighbours, so threads that pass different ones spread out.
  template <class Accept>
  bool find(std::uint32_t begin, std::uint32_t end, std::uint32_t near,
            const Accept &accept) const noexcept {
    const auto search = [&](const auto &self, std::uint32_t level, std::uint32_t first) -> bool {
      const std::uint32_t step = span(level - 1);
      for (std::uint32_t i = 0; i < fan_out; ++i) {
        const std::uint32_t child = first + (near / step + i) % fan_out * step;
        if (child < end && child + step > begin &&
            (mask(node(level, first).load(), level, first) & bit(level, child)) != 0 &&
            (level == 1 ? accept(child) : self(self, level - 1, child))) {
          return true;
        }
      }
      return false;
    };
    return search(search, levels_, 0);
  }

private:
  static constexpr std::uint32_t all = (1U << fan_out) - 1;

  static std::uint32_t bit(std::uint32_t level, std::uint32_t index) noexcept {
    return 1U << index / span(level - 1) % fan_out;
  }

  std::atomic<std::uint64_t> &node(std::uint32_t level, std::uint32_t index) const noexcept {
    return nodes_[position(levels_, level, index)].word;
  }

  /// A thread that is a round behind finds nothing.
  std::uint32_t mask(std::uint64_t word, std::uint32_t level, std::uint32_t index) const noexcept {
    if (word >= stamp_) {
      return word - stamp_ <= all ? word & all : 0;
    }
    const std::uint32_t first = index - index % span(level), step = span(level - 1);
    const std::uint32_t members = std::clamp(initial_, first, first + span(level)) - first;
    return (1U << (members + step - 1) / step) - 1;
  }

  /// The node, once it has been brought into this round.
  std::atomic<std::uint64_t> &current(std::uint32_t level, std::uint32_t index) const noexcept {
    std::atomic<std::uint64_t> &word = node(level, index);
    if (std::uint64_t seen = word.load(); seen < stamp_) {
      word.compare_exchange_strong(seen, stamp_ | mask(seen, level, index));
    }
    return word;
  }

  void flip_from(std::uint32_t level, std::uint32_t index) const noexcept {
    for (; level <= levels_; ++level) {
      const std::uint32_t own = bit(level, index);
      if ((current(level, index).fetch_xor(own) & all & ~own) != 0) {
        return;
      }
    }
  }

  Node *nodes_;
  std::uint64_t stamp_;
  std::uint32_t levels_;
  std::uint32_t initial_;
};

} // namespace cpudev::scheduler
