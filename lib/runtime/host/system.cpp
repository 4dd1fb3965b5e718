#include "host/system.hpp"

#include "os/process.hpp"
#include "support/parse.hpp"
#include "support/settings.hpp"

#include <algorithm>

namespace cpudev::host {
namespace {

/// The fourth field of /proc/loadavg is "running/existing".
std::optional<std::uint64_t> threads_of_all_users(const os::SystemFiles &files) {
  const std::string text = files.read("/proc/loadavg");
  std::string_view rest = text;
  parse::take_until(rest, '/');
  return parse::number(parse::take_until(rest, ' '));
}

std::uint64_t threads_of_user(const os::SystemFiles &files, std::uint32_t user) {
  std::uint64_t threads = 0;
  for (const std::string &path : files.find("/proc/[0-9]*/status")) {
    const std::string status = files.read(path);
    if (parse::keyed_number(status, "Uid") == user) {
      threads += parse::keyed_number(status, "Threads").value_or(1);
    }
  }
  return std::max<std::uint64_t>(threads, 1);
}

/// Root in a user namespace is an ordinary user outside it, and so is bound by RLIMIT_NPROC.
bool is_true_root(const os::SystemFiles &files, std::uint32_t user) {
  const std::string map = files.read("/proc/self/uid_map");
  return user == 0 && parse::keyed_number(parse::trim(map), "0").value_or(0) == 0;
}

} // namespace

std::size_t online_cpu_count(const os::SystemFiles &files) {
  return CpuList::count(files.read("/sys/devices/system/cpu/online"));
}

std::optional<std::uint64_t> available_memory(const os::SystemFiles &files) {
  const auto kibibytes = parse::keyed_number(files.read("/proc/meminfo"), "MemAvailable");
  return kibibytes ? std::optional(*kibibytes * 1024) : std::nullopt;
}

std::optional<std::uint64_t> mapping_room(const os::SystemFiles &files) {
  std::optional<std::uint64_t> room;
  for (const auto &[limit, counter] :
       {std::pair(os::address_space_limit(), "VmSize"), std::pair(os::data_limit(), "VmData")}) {
    if (limit) {
      const std::uint64_t used =
          parse::keyed_number(files.read("/proc/self/status"), counter).value_or(0) * 1024;
      room = std::min(room.value_or(UINT64_MAX), *limit - std::min(*limit, used));
    }
  }
  return room;
}

bool is_forked_child(const os::SystemFiles &files) {
  // The flags are the seventh field after the program's name, which may hold anything.
  constexpr std::uint64_t fork_without_exec = 0x40;
  const std::string text = files.read("/proc/self/stat");
  std::string_view rest = std::string_view(text).substr(text.rfind(')') + 1);
  for (int skipped = 0; skipped < 7; ++skipped) {
    parse::take_until(rest, ' ');
  }
  return (parse::number(parse::take_until(rest, ' ')).value_or(0) & fork_without_exec) != 0;
}

std::uint32_t kernel_clock_mhz(const os::SystemFiles &files) {
  return static_cast<std::uint32_t>(
      parse::keyed_number(files.read("/proc/cpuinfo"), "cpu MHz").value_or(0));
}

bool memory_corrects_errors(const os::SystemFiles &files) {
  // Modes that correct are "SECDED" and the like; "PARITY" and "EC" only detect.
  return std::ranges::any_of(files.find("/sys/devices/system/edac/mc/mc*/*/dimm_edac_mode"),
                             [&](const std::string &path) {
                               const std::string mode = files.read(path);
                               return mode.starts_with('S');
                             });
}

std::optional<std::uint64_t> user_thread_room(const os::SystemFiles &files, std::uint32_t user,
                                              std::uint64_t limit, std::uint64_t wanted) {
  // Counting one user's threads takes a file for each process, so try the machine's total first.
  const auto everyone = threads_of_all_users(files);
  if ((everyone && *everyone + wanted <= limit) || is_true_root(files, user)) {
    return std::nullopt;
  }
  return limit - std::min(limit, threads_of_user(files, user));
}

} // namespace cpudev::host
