// This header stands alone, so that the OpenCL driver can use it too.
#pragma once

#include <atomic>
#include <chrono>
#include <cstdint>
#include <thread>

#include <pthread.h>

namespace cpudev::os {

/// While one exists, a fork on another thread waits, so that the child finds no lock held and
/// nothing half changed. Guards nest, and any number of threads may have one at once.
class ForkGuard {
public:
  /// Call this at load time. Fork handlers that are registered later then run earlier, so one that
  /// waits for a thread inside this library cannot deadlock.
  static void install() noexcept {
    const auto reopen = [] { forks_.fetch_sub(1); };
    const auto start_afresh = [] {
      forks_.store(0);
      holders_.store(own_share());
    };
    pthread_atfork(wait_for_holders, reopen, start_afresh);
  }

  ForkGuard() noexcept {
    if (depth_++ != 0) {
      return;
    }
    // Sequentially consistent: either a fork sees this holder, or the holder sees the fork.
    for (holders_.fetch_add(1); forks_.load() != 0; holders_.fetch_add(1)) {
      holders_.fetch_sub(1);
      while (forks_.load() != 0) {
        std::this_thread::sleep_for(pause);
      }
    }
  }
  ForkGuard(const ForkGuard &) = delete;
  ForkGuard &operator=(const ForkGuard &) = delete;

  ~ForkGuard() {
    if (--depth_ == 0) {
      holders_.fetch_sub(1);
    }
  }

private:
  static constexpr std::chrono::microseconds pause{20};
  /// A holder may be waiting for the thread that forks, as for the dynamic linker's lock when a
  /// library's constructor forks. So the fork goes ahead after this long.
  static constexpr std::chrono::seconds timeout{5};

  static std::uint32_t own_share() noexcept { return depth_ != 0 ? 1 : 0; }

  static void wait_for_holders() noexcept {
    forks_.fetch_add(1);
    const auto deadline = std::chrono::steady_clock::now() + timeout;
    while (holders_.load() != own_share() && std::chrono::steady_clock::now() < deadline) {
      std::this_thread::sleep_for(pause);
    }
  }

  static constinit inline std::atomic<std::uint32_t> holders_{0};
  static constinit inline std::atomic<std::uint32_t> forks_{0};
  static constinit inline thread_local std::uint32_t depth_ = 0;
};

/// Holds a mutex, and keeps forks out meanwhile.
template <class Lockable> class ForkSafeLock {
public:
  explicit ForkSafeLock(Lockable &mutex) : mutex_(mutex) { mutex_.lock(); }
  ForkSafeLock(const ForkSafeLock &) = delete;
  ForkSafeLock &operator=(const ForkSafeLock &) = delete;
  ~ForkSafeLock() { mutex_.unlock(); }

private:
  ForkGuard guard_;
  Lockable &mutex_;
};

} // namespace cpudev::os
