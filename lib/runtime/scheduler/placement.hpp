#pragma once

#include "scheduler/team.hpp"
#include "support/outcome.hpp"

#include <optional>

namespace cpudev::scheduler {

/// Binds the calling thread to the CPUs of the team that it works for, and restores its own mask on
/// destruction. The binding lasts across launches, so a chain of commands pays for it once.
class Placement {
public:
  /// A helper may move to any CPU. A thread of the host only narrows its own mask.
  enum class Thread : bool { host, helper };

  explicit Placement(Thread thread = Thread::host) noexcept : thread_(thread) {}
  Placement(const Placement &) = delete;
  Placement &operator=(const Placement &) = delete;
  ~Placement() {
    if (team_cpus_) {
      leave();
    }
  }

  /// Moves the thread to the team's CPUs if it may go there, and returns whether it is on them.
  bool try_enter(const Team &team) noexcept {
    return team.cpus == team_cpus_ || move(team, thread_ == Thread::helper) == 0;
  }

  /// Moves the thread even to CPUs outside its own mask, for work that no other thread will do.
  Outcome enter(const Team &team) noexcept;

private:
  /// Returns 0 or an errno.
  int move(const Team &team, bool may_leave_own_mask) noexcept;
  void leave() noexcept;

  Ref<const os::CpuMask> team_cpus_;
  /// The thread's own mask, saved while it is bound to another.
  std::optional<os::CpuMask> own_mask_;
  Thread thread_;
};

} // namespace cpudev::scheduler
