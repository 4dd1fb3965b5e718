#include "scheduler/placement.hpp"

#include "scheduler/own_threads.hpp"

#include <cerrno>
#include <cstring>

namespace cpudev::scheduler {

Outcome Placement::enter(const Team &team) noexcept {
  if (const int error = move(team, true)) {
    return Outcome::failure(error == ENOMEM ? CPUDEV_ERROR_OUT_OF_MEMORY : CPUDEV_ERROR_SYSTEM,
                            "cannot move a thread to the device's CPUs: ", std::strerror(error));
  }
  return {};
}

int Placement::move(const Team &team, bool may_leave_own_mask) noexcept try {
  if (!team.cpus) {
    leave();
    return 0;
  }
  own_threads::note_cpus();
  os::CpuMask own = own_mask_ ? *own_mask_ : os::CpuMask::of_this_thread();
  const os::CpuMask wanted = may_leave_own_mask ? *team.cpus : own & *team.cpus;
  if (wanted.empty()) {
    return EINVAL;
  }
  if (wanted == own) {
    leave();
  } else if (const int error = wanted.bind_this_thread()) {
    return error;
  } else {
    own_mask_ = std::move(own);
  }
  team_cpus_ = team.cpus;
  return 0;
} catch (const std::bad_alloc &) {
  return ENOMEM;
}

void Placement::leave() noexcept {
  if (own_mask_) {
    own_mask_->bind_this_thread();
  }
  own_mask_.reset();
  team_cpus_ = {};
}

} // namespace cpudev::scheduler
