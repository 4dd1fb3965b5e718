#pragma once

#include "os/clock.hpp"

#include <algorithm>
#include <iterator>

namespace cpudev::exec {

/// Decides whether a short loop is quicker shared or alone, by now and then trying both. No fixed
/// threshold can: moving a cache line takes several times longer between some cores than others,
/// and a virtual machine's CPUs move. One object spans one launch.
class Trial {
public:
  explicit Trial(std::uint32_t loop) noexcept {
    constinit static thread_local Record records[8]{};
    Record &record = records[loop / 2 % std::size(records)];
    if (record.loop != loop || record.launches == period) {
      record = {loop, 0, UINT64_MAX, UINT64_MAX};
    }
    const std::uint32_t launch = record.launches++;
    if (launch >= shared_launches + lone_launches) [[likely]] {
      shares_ = record.shared_ns < record.alone_ns;
      return;
    }
    shares_ = launch < shared_launches;
    best_ns_ = shares_ ? &record.shared_ns : &record.alone_ns;
    started_ = os::rough_ns();
  }
  Trial(const Trial &) = delete;
  Trial &operator=(const Trial &) = delete;
  ~Trial() {
    if (best_ns_ != nullptr) {
      *best_ns_ = std::min(*best_ns_, os::rough_ns() - started_);
    }
  }

  bool shares() const noexcept { return shares_; }

private:
  /// Enough for a helper to wake, and for the data to settle in each cache.
  static constexpr std::uint32_t shared_launches = 128;
  static constexpr std::uint32_t lone_launches = 8;
  static constexpr std::uint32_t period = 4096;

  struct Record {
    std::uint32_t loop;
    std::uint32_t launches;
    std::uint64_t shared_ns;
    std::uint64_t alone_ns;
  };

  std::uint64_t *best_ns_ = nullptr;
  std::uint64_t started_ = 0;
  bool shares_;
};

} // namespace cpudev::exec
