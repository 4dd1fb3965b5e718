#pragma once

#include "os/fork.hpp"
#include "os/wait.hpp"
#include "support/tsan.hpp"

namespace cpudev::os {

/// A lock for short sections. It cannot hang a forked child, in which a lock held by a thread of
/// the parent counts as free.
class Mutex {
public:
  /// Returns false if the lock was held across a fork, so that what it guards may be half changed.
  bool lock() noexcept {
    std::uint32_t word = 0;
    const bool intact =
        word_.compare_exchange_strong(word, stamp(held), std::memory_order_acquire) ||
        lock_slowly();
    tsan::acquire(this);
    return intact;
  }

  void unlock() noexcept {
    tsan::release(this);
    if ((word_.exchange(0, std::memory_order_release) & contended) != 0) [[unlikely]] {
      wake_one(word_);
    }
  }

private:
  static constexpr std::uint32_t held = 1;
  static constexpr std::uint32_t contended = 2;

  static std::uint32_t stamp(std::uint32_t state) noexcept { return process_epoch() << 2 | state; }

  [[gnu::noinline]] bool lock_slowly() noexcept {
    for (int turn = 0; turn < 64; ++turn) {
      relax();
      std::uint32_t word = word_.load(std::memory_order_relaxed);
      if (word == 0 &&
          word_.compare_exchange_strong(word, stamp(held), std::memory_order_acquire)) {
        return true;
      }
    }
    const std::uint32_t mine = stamp(held | contended);
    for (;;) {
      const std::uint32_t word = word_.exchange(mine, std::memory_order_acquire);
      if ((word | contended) != mine) {
        return word == 0;
      }
      sleep_while(word_, mine);
    }
  }

  std::atomic<std::uint32_t> word_{0};
};

} // namespace cpudev::os
