#pragma once

#include "os/wait.hpp"
#include "support/tsan.hpp"

namespace cpudev::scheduler {

/// Says that a command has completed. Threads sleep on it until then, or until the command starts a
/// job that they can help with.
class CompletionSignal {
public:
  bool is_signalled() const noexcept {
    if (word_.load(std::memory_order_acquire) != signalled) {
      return false;
    }
    tsan::acquire(this);
    return true;
  }

  /// Registers a waiter. Check for work once more after this, and then call wait().
  void prepare_wait() noexcept {
    std::uint32_t word = pending;
    word_.compare_exchange_strong(word, has_waiters);
  }

  void wait(std::uint64_t timeout_ns) const noexcept {
    os::sleep_while(word_, has_waiters, timeout_ns);
  }

  /// Wakes the waiters without signalling, so that they can help.
  void wake_waiters() noexcept {
    std::uint32_t word = word_.load();
    if (word == has_waiters && word_.compare_exchange_strong(word, pending)) {
      os::wake_all(word_);
    }
  }

  void signal() noexcept {
    tsan::release(this);
    if (word_.exchange(signalled, std::memory_order_release) == has_waiters) {
      os::wake_all(word_);
    }
  }

private:
  enum : std::uint32_t { pending, has_waiters, signalled };

  std::atomic<std::uint32_t> word_{pending};
};

} // namespace cpudev::scheduler
