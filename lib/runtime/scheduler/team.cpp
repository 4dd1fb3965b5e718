#include "scheduler/team.hpp"

#include "support/limits.hpp"

#include <algorithm>

namespace cpudev::scheduler {

Team Team::capped(std::uint32_t max_threads, std::uint32_t spin_us) const {
  Team team = *this;
  if (max_threads != 0) {
    team.threads = std::min(threads, max_threads);
  }
  if (spin_us == CPUDEV_SPIN_NONE) {
    team.spin_ns = 0;
  } else if (spin_us != 0) {
    limits::spin_us.check(spin_us);
    team.spin_ns = spin_us * 1000;
  }
  return team;
}

} // namespace cpudev::scheduler
