#pragma once

#include "support/tsan.hpp"

#include <atomic>
#include <cstdint>

namespace cpudev {

/// A lock-free stack of a pool's slots, which must never be freed. A slot has its number in `index`
/// and a `std::atomic<std::uint32_t> link` for the stack's use. A link is the next slot's index
/// plus one, or zero at the bottom.
class FreeList {
public:
  template <class Slot> void push(Slot &slot) noexcept {
    tsan::release(&top_);
    std::uint64_t top = top_.load(std::memory_order_relaxed);
    do {
      slot.link.store(static_cast<std::uint32_t>(top), std::memory_order_relaxed);
    } while (!top_.compare_exchange_weak(top, next_top(top, slot.index + 1),
                                         std::memory_order_release, std::memory_order_relaxed));
  }

  /// Returns null if the stack is empty. `slot_at(index)` gives a pointer to that slot.
  template <auto slot_at> auto pop() noexcept -> decltype(slot_at(0)) {
    std::uint64_t top = top_.load(std::memory_order_acquire);
    while (const auto link = static_cast<std::uint32_t>(top)) {
      auto *slot = slot_at(link - 1);
      const std::uint32_t next = slot->link.load(std::memory_order_relaxed);
      if (top_.compare_exchange_weak(top, next_top(top, next), std::memory_order_acquire)) {
        tsan::acquire(&top_);
        return slot;
      }
    }
    return nullptr;
  }

private:
  static std::uint64_t next_top(std::uint64_t top, std::uint32_t link) noexcept {
    return ((top >> 32) + 1) << 32 | link;
  }

  /// The low half is a link. The high half counts changes, which prevents the ABA problem.
  std::atomic<std::uint64_t> top_{0};
};

} // namespace cpudev
