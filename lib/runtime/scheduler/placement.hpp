#pragma once

#include "scheduler/team.hpp"
#include "support/outcome.hpp"

#include <optional>

namespace cpudev::scheduler {

/// Keeps the calling thread on the CPUs of the team that it works for, and gives it back its own
/// mask at the end. The binding stays between launches, so a chain pays for it once.
class Placement {
public:
  /// A helper goes wherever it is needed. A thread of the host only narrows its own mask.
  enum class Thread : bool { host, helper };

  explicit Placement(Thread thread = Thread::host) noexcept : thread_(thread) {}
  Placement(const Placement &) = delete;
  Placement &operator=(const Placement &) = delete;
  ~Placement() {
    if (team_cpus_) {
      leave();
    }
  }

  /// Whether the thread is now on the team's CPUs.
  bool try_enter(const Team &team) noexcept {
    return team.cpus == team_cpus_ || move(team, thread_ == Thread::helper) == 0;
  }

  /// Moves there even out of the thread's own mask, for work that no other thread will do.
  Outcome enter(const Team &team) noexcept;

private:
  /// Returns 0 or an errno.
  int move(const Team &team, bool may_leave_own_mask) noexcept;
  void leave() noexcept;

  Ref<const os::CpuMask> team_cpus_;
  /// Set while the thread's mask is not its own.
  std::optional<os::CpuMask> own_mask_;
  Thread thread_;
};

} // namespace cpudev::scheduler
