#include "host/cgroup.hpp"

#include "support/parse.hpp"
#include "support/settings.hpp"

#include <algorithm>
#include <climits>

namespace cpudev::host {
namespace {

using Number = std::optional<std::uint64_t>;

struct Mount {
  bool version_2;
  /// The group that appears at the mount point, with no slash at its end.
  std::string root;
  std::string point;
  std::string_view options;
};

bool lists(std::string_view comma_separated, std::string_view word) {
  return std::ranges::count(parse::split(comma_separated, ','), word) != 0;
}

std::string_view without_last_slash(std::string_view path) {
  return path.substr(0, path.size() - (path.ends_with('/') ? 1 : 0));
}

/// The kernel writes a blank or a backslash in a mount's path as a backslash and 3 octal digits.
std::string unescape(std::string_view path) {
  std::string plain;
  for (std::size_t i = 0; i < path.size(); ++i) {
    const Number code = path[i] == '\\' ? parse::number(path.substr(i + 1, 3), 8) : std::nullopt;
    plain += code ? static_cast<char>(*code) : path[i];
    i += code ? 3 : 0;
  }
  return plain;
}

/// A line is "id parent device root point options [tag...] - type source options".
std::vector<Mount> cgroup_mounts(std::string_view mountinfo) {
  std::vector<Mount> mounts;
  while (!mountinfo.empty()) {
    const std::string_view line = parse::take_until(mountinfo, '\n');
    const std::size_t dash = line.find(" - cgroup");
    if (dash == line.npos) {
      continue;
    }
    const auto before = parse::split(line.substr(0, dash), ' ');
    const auto after = parse::split(line.substr(dash + 3), ' ');
    if (before.size() >= 5 && after.size() >= 3 &&
        (after[0] == "cgroup" || after[0] == "cgroup2")) {
      mounts.push_back({after[0] == "cgroup2", unescape(without_last_slash(before[3])),
                        unescape(before[4]), after[2]});
    }
  }
  return mounts;
}

struct Membership {
  bool version_2;
  std::string_view path;
};

/// A line is "id:controllers:path". A controller that no version 1 line names is in version 2.
std::optional<Membership> membership(std::string_view groups, std::string_view controller) {
  std::optional<Membership> unified;
  while (!groups.empty()) {
    std::string_view line = parse::take_until(groups, '\n');
    const std::string_view id = parse::take_until(line, ':');
    const std::string_view controllers = parse::take_until(line, ':');
    if (!line.starts_with('/') || line.size() > PATH_MAX) {
      continue;
    }
    if (lists(controllers, controller)) {
      return Membership{false, without_last_slash(line)};
    }
    if (id == "0" && controllers.empty()) {
      unified = {true, without_last_slash(line)};
    }
  }
  return unified;
}

bool is_within(std::string_view path, std::string_view root) {
  return path.starts_with(root) && (path.size() == root.size() || path[root.size()] == '/');
}

Cgroups::Hierarchy locate(std::string_view groups, const std::vector<Mount> &mounts,
                          std::string_view controller) {
  const auto member = membership(groups, controller);
  if (!member) {
    return {};
  }
  const Mount *best = nullptr;
  std::optional<std::string_view> below;
  for (const Mount &mount : mounts) {
    if (mount.version_2 != member->version_2 ||
        (!mount.version_2 && !lists(mount.options, controller))) {
      continue;
    }
    // The mount that shows the most ancestors is best, and a later one covers an earlier.
    if (is_within(member->path, mount.root) && (!below || mount.root.size() <= best->root.size())) {
      best = &mount;
      below = member->path.substr(mount.root.size());
    } else if (!below) {
      // A container may see its own group at the mount point, under a name that does not match.
      best = &mount;
    }
  }
  std::string_view path = below.value_or("");
  if (best == nullptr || is_within(path, "/..")) {
    return {};
  }
  Cgroups::Hierarchy hierarchy{member->version_2, {}};
  for (; !path.empty(); path = path.substr(0, path.rfind('/'))) {
    hierarchy.folders.push_back(best->point + std::string(path));
  }
  hierarchy.folders.push_back(best->point);
  return hierarchy;
}

void tighten(Number &tightest, Number limit) {
  if (limit && (!tightest || *limit < *tightest)) {
    tightest = limit;
  }
}

std::uint64_t minus(std::uint64_t from, Number taken) {
  return from - std::min(from, taken.value_or(0));
}

/// Version 1 writes "no limit" as the most pages that a 64- or 32-bit kernel can count.
bool means_unlimited(std::uint64_t bytes) {
  return bytes >= std::uint64_t{1} << 62 || bytes == std::uint64_t{INT32_MAX} * 4096;
}

} // namespace

Cgroups::Cgroups(const os::SystemFiles &files) : files_(&files) {
  const std::string groups = files.read("/proc/self/cgroup");
  const std::string mountinfo = files.read("/proc/self/mountinfo");
  const std::vector<Mount> mounts = cgroup_mounts(mountinfo);
  cpuset_ = locate(groups, mounts, "cpuset");
  cpu_ = locate(groups, mounts, "cpu");
  memory_ = locate(groups, mounts, "memory");
  pids_ = locate(groups, mounts, "pids");
}

/// "max" and "-1" do not parse as numbers, so they read as no limit.
Number Cgroups::read_number(const std::string &folder, const char *name) const {
  return parse::number(files_->read(folder + '/' + name));
}

std::optional<std::size_t> Cgroups::cpuset_size() const {
  // These files take ancestors into account, but a version 2 group may lack the controller.
  const char *name = cpuset_.version_2 ? "/cpuset.cpus.effective" : "/cpuset.effective_cpus";
  for (const std::string &folder : cpuset_.folders) {
    if (const std::size_t size = CpuList::count(files_->read(folder + name)); size != 0) {
      return size;
    }
  }
  return std::nullopt;
}

std::optional<CpuQuota> Cgroups::cpu_quota() const {
  const auto share = [](const CpuQuota &limit) {
    return static_cast<double>(limit.quota_us) / static_cast<double>(limit.period_us);
  };
  std::optional<CpuQuota> tightest;
  for (const std::string &folder : cpu_.folders) {
    CpuQuota limit{};
    if (cpu_.version_2) {
      const std::string text = files_->read(folder + "/cpu.max");
      std::string_view rest = text;
      limit.quota_us = parse::number(parse::take_until(rest, ' ')).value_or(0);
      limit.period_us = parse::number(rest).value_or(0);
    } else if (const Number quota = read_number(folder, "cpu.cfs_quota_us")) {
      limit = {*quota, read_number(folder, "cpu.cfs_period_us").value_or(0)};
    }
    if (limit.quota_us != 0 && limit.period_us != 0 &&
        (!tightest || share(limit) < share(*tightest))) {
      tightest = limit;
    }
  }
  return tightest;
}

Number Cgroups::memory_limit_of(const std::string &folder) const {
  Number limit = read_number(folder, memory_.version_2 ? "memory.max" : "memory.limit_in_bytes");
  if (memory_.version_2) {
    // Past memory.high the kernel kills nothing, but throttles the group until it is back under.
    tighten(limit, read_number(folder, "memory.high"));
  } else if (folder == memory_.folders.back()) {
    // Version 1 also reports the limit of ancestors that are not mounted.
    tighten(limit, parse::keyed_number(files_->read(folder + "/memory.stat"),
                                       "hierarchical_memory_limit"));
  }
  return limit && !means_unlimited(*limit) ? limit : std::nullopt;
}

Number Cgroups::memory_limit() const {
  Number tightest;
  for (const std::string &folder : memory_.folders) {
    tighten(tightest, memory_limit_of(folder));
  }
  return tightest;
}

Number Cgroups::memory_room() const {
  const bool version_2 = memory_.version_2;
  Number tightest;
  for (const std::string &folder : memory_.folders) {
    if (const Number limit = memory_limit_of(folder)) {
      const Number used =
          read_number(folder, version_2 ? "memory.current" : "memory.usage_in_bytes");
      const Number droppable =
          parse::keyed_number(files_->read(folder + "/memory.stat"),
                              version_2 ? "inactive_file" : "total_inactive_file");
      tighten(tightest, minus(*limit, minus(used.value_or(0), droppable)));
    }
  }
  return tightest;
}

Number Cgroups::thread_room() const {
  Number tightest;
  for (const std::string &folder : pids_.folders) {
    if (const Number limit = read_number(folder, "pids.max")) {
      tighten(tightest, minus(*limit, read_number(folder, "pids.current").value_or(1)));
    }
  }
  return tightest;
}

} // namespace cpudev::host
