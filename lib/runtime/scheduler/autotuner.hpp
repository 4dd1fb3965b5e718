#pragma once

#include "os/clock.hpp"

#include <algorithm>
#include <iterator>

namespace cpudev::scheduler {

/// Decides whether a short loop is faster shared or alone, by timing both at intervals. No fixed
/// threshold would do: moving a cache line takes several times longer between some cores than
/// others, and a virtual machine's CPUs migrate. An object lives for one launch.
class Autotuner {
public:
  explicit Autotuner(std::uint32_t loop) noexcept {
    constinit static thread_local Record records[8]{};
    Record &record = records[loop / 2 % std::size(records)];
    if (record.loop != loop || record.launches == period) {
      record = {loop, 0, most_retries, UINT64_MAX, UINT64_MAX};
    }
    const std::uint32_t launch = record.launches++;
    if (launch >= shared_launches + lone_launches) [[likely]] {
      shares_ = record.shared_ns < record.alone_ns;
      return;
    }
    shares_ = launch < shared_launches;
    measured_ = &record;
    started_ = os::rough_ns();
  }
  Autotuner(const Autotuner &) = delete;
  Autotuner &operator=(const Autotuner &) = delete;
  ~Autotuner() {
    if (measured_ != nullptr) {
      std::uint64_t &best_ns = shares_ ? measured_->shared_ns : measured_->alone_ns;
      best_ns = std::min(best_ns, os::rough_ns() - started_);
    }
  }

  bool shares() const noexcept { return shares_; }

  /// Drops the time of a shared launch that no helper joined, which says nothing about sharing.
  void discard_sample() noexcept {
    if (measured_ != nullptr && measured_->retries_left != 0 && measured_->launches != 0) {
      --measured_->retries_left;
      --measured_->launches;
    }
    measured_ = nullptr;
  }

private:
  /// Enough launches for the data to settle in each core's cache.
  static constexpr std::uint32_t shared_launches = 32;
  static constexpr std::uint32_t most_retries = 2048;
  static constexpr std::uint32_t lone_launches = 8;
  static constexpr std::uint32_t period = 4096;

  struct Record {
    std::uint32_t loop;
    std::uint32_t launches;
    std::uint32_t retries_left;
    std::uint64_t shared_ns;
    std::uint64_t alone_ns;
  };

  Record *measured_ = nullptr;
  std::uint64_t started_ = 0;
  bool shares_;
};

} // namespace cpudev::scheduler
