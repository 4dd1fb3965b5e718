// The limits of the control groups that hold this process, version 1 or 2.
#pragma once

#include "os/files.hpp"

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace cpudev::host {

/// The CPU time allowed in each period. Neither field is zero.
struct CpuQuota {
  std::uint64_t quota_us;
  std::uint64_t period_us;

  /// The CPUs that it takes to spend the quota.
  std::uint64_t cpus() const noexcept { return (quota_us - 1) / period_us + 1; }
};

/// Each limit is the tightest over the process's group and its ancestors, or nothing.
class Cgroups {
public:
  /// Where one controller's files are.
  struct Hierarchy {
    bool version_2 = false;
    /// The process's own group first, then each ancestor that is mounted.
    std::vector<std::string> folders;
  };

  /// Finds the groups. Limits are read when they are asked for, so `files` must outlive this.
  explicit Cgroups(const os::SystemFiles &files);

  /// How many CPUs the cpuset allows.
  std::optional<std::size_t> cpuset_size() const;

  std::optional<CpuQuota> cpu_quota() const;
  std::optional<std::uint64_t> memory_limit() const;

  /// Bytes left under the limits. Cached files that the kernel would drop first count as free.
  std::optional<std::uint64_t> memory_room() const;

  /// How many more threads may start.
  std::optional<std::uint64_t> thread_room() const;

private:
  std::optional<std::uint64_t> read_number(const std::string &folder, const char *name) const;
  std::optional<std::uint64_t> memory_limit_of(const std::string &folder) const;

  const os::SystemFiles *files_;
  Hierarchy cpuset_, cpu_, memory_, pids_;
};

} // namespace cpudev::host
