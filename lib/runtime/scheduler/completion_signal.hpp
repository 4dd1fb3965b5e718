#pragma once

#include "os/wait.hpp"
#include "support/tsan.hpp"

namespace cpudev::scheduler {

/// Where threads sleep until a piece of work is over, or until it has room for them to help.
class Beacon {
public:
  bool is_over() const noexcept {
    if (word_.load(std::memory_order_acquire) != over) {
      return false;
    }
    tsan::acquire(this);
    return true;
  }

  /// Announces a sleeper. Look for work once more after this, and then sleep.
  void arm() noexcept {
    std::uint32_t word = quiet;
    word_.compare_exchange_strong(word, armed);
  }

  void sleep(std::uint64_t timeout_ns) const noexcept { os::sleep_while(word_, armed, timeout_ns); }

  /// Wakes the sleepers to help.
  void nudge() noexcept {
    std::uint32_t word = word_.load();
    if (word == armed && word_.compare_exchange_strong(word, quiet)) {
      os::wake_all(word_);
    }
  }

  void finish() noexcept {
    tsan::release(this);
    if (word_.exchange(over, std::memory_order_release) == armed) {
      os::wake_all(word_);
    }
  }

private:
  enum : std::uint32_t { quiet, armed, over };

  std::atomic<std::uint32_t> word_{quiet};
};

} // namespace cpudev::scheduler
