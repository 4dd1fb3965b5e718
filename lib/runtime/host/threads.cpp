#include "host/threads.hpp"

#include <algorithm>

namespace cpudev::host {
namespace {

std::string openmp_advice(const Settings &settings) {
  if (settings.openmp_binding == nullptr) {
    return {};
  }
  return concat(' ', settings.openmp_binding,
                " is set, so OpenMP may have pinned that thread: unset it, or widen the mask with "
                "sched_setaffinity before the first call of cpudev_platform_get.");
}

std::string counted(std::uint64_t count, const char *noun) {
  return concat(count, ' ', noun, count == 1 ? "" : "s");
}

} // namespace

ThreadCount wanted_threads(const CpuCounts &cpus, const Settings &settings) {
  if (settings.num_threads) {
    return {*settings.num_threads, CPUDEV_THREAD_LIMIT_NUM_THREADS_SETTING,
            concat("CPUDEV_NUM_THREADS asks for ", counted(*settings.num_threads, "thread"), '.')};
  }
  ThreadCount threads{
      static_cast<std::uint32_t>(cpus.machine), CPUDEV_THREAD_LIMIT_NONE,
      concat("The machine has ", counted(cpus.machine, "CPU"), ", and no limit takes any away.")};
  const std::string of_machine = concat(" of the machine's ", cpus.machine, " CPUs.");
  threads.lower_to(cpus.in_cpuset, CPUDEV_THREAD_LIMIT_CGROUP_CPUSET, "The cgroup's cpuset allows ",
                   cpus.in_cpuset, of_machine);
  threads.lower_to(cpus.in_affinity_mask, CPUDEV_THREAD_LIMIT_AFFINITY,
                   "The main thread's affinity mask allows ", cpus.in_affinity_mask, of_machine,
                   openmp_advice(settings));
  threads.lower_to(cpus.in_cpus_setting, CPUDEV_THREAD_LIMIT_CPUS_SETTING, "CPUDEV_CPUS leaves ",
                   cpus.in_cpus_setting, of_machine);
  threads.lower_to(limits::threads.most, CPUDEV_THREAD_LIMIT_LIBRARY, "The library uses at most ",
                   limits::threads.most, of_machine);
  return threads;
}

ThreadCount allowed_threads(ThreadCount wanted, const ThreadLimits &limits) {
  if (const auto &quota = limits.quota) {
    wanted.lower_to(quota->cpus(), CPUDEV_THREAD_LIMIT_CGROUP_QUOTA, "The cgroup's quota of ",
                    quota->quota_us, " us in every ", quota->period_us, " us keeps at most ",
                    counted(quota->cpus(), "CPU"), " busy.");
  }
  if (limits.onetbb) {
    wanted.lower_to(std::max(*limits.onetbb, 1U), CPUDEV_THREAD_LIMIT_ONETBB, "oneTBB allows ",
                    counted(*limits.onetbb, "thread"),
                    ": one for each CPU, unless the program sets a tbb::global_control.");
  } else {
    wanted.lower_to(limits.cpus, CPUDEV_THREAD_LIMIT_AFFINITY,
                    "The main thread's affinity mask has ", counted(limits.cpus, "CPU"),
                    ", and each gets one thread.");
  }
  const auto fit = [&](std::optional<std::uint64_t> room, cpudev_thread_limit cause,
                       const char *name) {
    if (room && *room < wanted.count) {
      wanted.lower_to(*room + 1, cause, name, " leaves room for ", counted(*room, "thread"),
                      " besides the caller.");
    }
  };
  fit(limits.cgroup_room, CPUDEV_THREAD_LIMIT_CGROUP_PIDS, "The cgroup's pids.max");
  fit(limits.user_room, CPUDEV_THREAD_LIMIT_RLIMIT_NPROC, "RLIMIT_NPROC (ulimit -u)");
  return wanted;
}

std::uint32_t helper_count(std::uint32_t threads, const ThreadLimits &limits) {
  return limits.has_room_for(1) ? std::max(threads - 1, 1U) : 0;
}

} // namespace cpudev::host
