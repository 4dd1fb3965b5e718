// How many threads to use, and why.
#pragma once

#include "host/cgroup.hpp"
#include "support/settings.hpp"

#include <cpudev/capabilities.h>

#include <cstdint>
#include <optional>
#include <string>

namespace cpudev::host {

struct ThreadCount {
  std::uint32_t count = 1;
  cpudev_thread_limit limit = CPUDEV_THREAD_LIMIT_NONE;
  std::string reason;

  /// Takes `most` as the count if it is lower. The reason is then the parts joined.
  template <class... Parts>
  void lower_to(std::uint64_t most, cpudev_thread_limit cause, const Parts &...parts) {
    if (most < count) {
      *this = {static_cast<std::uint32_t>(most), cause, concat(parts...)};
    }
  }
};

/// Numbers of CPUs. Each set lies within the one before, and none is empty.
struct CpuCounts {
  std::size_t machine, in_cpuset, in_affinity_mask, in_cpus_setting;
};

/// What the host allows, whatever was asked for.
struct ThreadLimits {
  std::optional<CpuQuota> quota;
  /// The CPUs of the main thread's mask.
  std::size_t cpus;
  /// The limit of the host's oneTBB, if it has one. That may be above the number of CPUs.
  std::optional<std::uint32_t> onetbb;
  /// How many more threads may start.
  std::optional<std::uint64_t> cgroup_room, user_room;

  bool has_room_for(std::uint64_t threads) const noexcept {
    return cgroup_room.value_or(threads) >= threads && user_room.value_or(threads) >= threads;
  }
};

/// The threads that the CPUs and the settings call for.
ThreadCount wanted_threads(const CpuCounts &cpus, const Settings &settings);

ThreadCount allowed_threads(ThreadCount wanted, const ThreadLimits &limits);

/// How many helpers there may be. Even one CPU gets one, so that queues advance while no thread
/// waits.
std::uint32_t helper_count(std::uint32_t threads, const ThreadLimits &limits);

} // namespace cpudev::host
