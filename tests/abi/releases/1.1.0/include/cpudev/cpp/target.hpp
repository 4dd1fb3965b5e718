/// @file
/// Targets: what code needs of a CPU, such as `x86-64-v3`.
#ifndef CPUDEV_CPP_TARGET_HPP
#define CPUDEV_CPP_TARGET_HPP

#include <cpudev/cpp/device.hpp>

CPUDEV_BEGIN_NAMESPACE

/// The index of the most capable target that a device can run. See cpudev_select_binary().
inline std::size_t select_binary(const device &where, const std::vector<std::string> &targets) {
  std::vector<const char *> names(targets.size() + 1);
  std::transform(targets.begin(), targets.end(), names.begin(),
                 [](const std::string &target) { return target.c_str(); });
  std::uint32_t selected = 0;
  check(
      cpudev_select_binary(where.get(), names.data(), detail::count_of(targets.size()), &selected));
  return selected;
}

/// Throws status::unsupported_target, naming what is missing, unless a device can run a target.
inline void require_target(const device &where, const std::string &target) {
  check(cpudev_target_check(where.get(), target.c_str()));
}

/// Whether a device can run a target.
inline bool can_run(const device &where, const std::string &target) {
  const cpudev_status result = cpudev_target_check(where.get(), target.c_str());
  if (result == CPUDEV_ERROR_UNSUPPORTED_TARGET) {
    return false;
  }
  check(result);
  return true;
}

/// The spelling that all targets with this meaning share. See cpudev_target_get_name().
inline std::string canonical_target(const std::string &target) {
  return detail::read_text(cpudev_target_get_name, target.c_str());
}

/// Opts the process in to AMX. See cpudev_device_enable_amx().
inline void enable_amx(const device &where) { check(cpudev_device_enable_amx(where.get())); }

CPUDEV_END_NAMESPACE

#endif
