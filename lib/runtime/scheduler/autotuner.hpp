#pragma once

#include "os/clock.hpp"

#include <algorithm>
#include <iterator>

namespace cpudev::scheduler {

/// Decides whether a short loop is quicker shared or alone, by now and then trying both. No fixed
/// threshold can: moving a cache line takes several times longer between some cores than others,
/// and a virtual machine's CPUs move. One object spans one launch.
class Trial {
public:
  explicit Trial(std::uint32_t loop) noexcept {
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
  Trial(const Trial &) = delete;
  Trial &operator=(const Trial &) = delete;
  ~Trial() {
    if (measured_ != nullptr) {
      std::uint64_t &best_ns = shares_ ? measured_->shared_ns : measured_->alone_ns;
      best_ns = std::min(best_ns, os::rough_ns() - started_);
    }
  }

  bool shares() const noexcept { return shares_; }

  /// A shared launch to which no helper came says nothing about sharing, so it does not count.
  void discount() noexcept {
    if (measured_ != nullptr && measured_->retries_left != 0 && measured_->launches != 0) {
      --measured_->retries_left;
      --measured_->launches;
    }
    measured_ = nullptr;
  }

private:
  /// Enough for the data to settle in each cache.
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
