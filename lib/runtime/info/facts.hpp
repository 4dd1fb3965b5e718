// Answers that do not fit on a row of the query table.
#pragma once

#include "host/machine.hpp"
#include "info/answer.hpp"
#include "target/spirv_support.hpp"

#include <cpudev/version.h>

namespace cpudev::info {

#define QUOTED(token) #token
#define DOTTED(major, minor, patch) QUOTED(major) "." QUOTED(minor) "." QUOTED(patch)
inline constexpr const char *library_version =
    DOTTED(CPUDEV_VERSION_MAJOR, CPUDEV_VERSION_MINOR, CPUDEV_VERSION_PATCH);
#undef DOTTED
#undef QUOTED

/// That of the newest symbols in cpudev.map.
inline constexpr const char *abi_version = "1.1";

/// OpenCL's names for a device with and without a compiler.
inline const char *profile_of(const host::Machine &machine) {
  return machine.has_compiler() ? "FULL_PROFILE" : "EMBEDDED_PROFILE";
}

/// The newest version of which all is offered, as OpenCL 3.0 has a device report it.
inline const char *opencl_c_version_of(const host::Machine &machine) {
  return machine.has_compiler() ? "OpenCL C 1.2" : nullptr;
}

inline const char *spirv_versions_of(const host::Machine &machine) {
  return machine.runs_spirv() ? target::spirv_versions : nullptr;
}

/// What kernels print goes straight out, so there is no buffer to fill; this is OpenCL's minimum.
inline constexpr std::size_t printable_bytes = 1 << 20;

/// A group that has begun keeps its thread to the end, but runs its work-items one after another.
inline constexpr cpudev_progress progress_guarantees[] = {
    CPUDEV_PROGRESS_PARALLEL,        CPUDEV_PROGRESS_WEAKLY_PARALLEL,
    CPUDEV_PROGRESS_WEAKLY_PARALLEL, CPUDEV_PROGRESS_WEAKLY_PARALLEL,
    CPUDEV_PROGRESS_WEAKLY_PARALLEL, CPUDEV_PROGRESS_WEAKLY_PARALLEL};

constexpr std::array<std::size_t, 3> on_each_axis(std::size_t limit) {
  return {limit, limit, limit};
}

constexpr std::uint32_t every_flag(const Type<std::uint32_t> &flags) {
  std::uint32_t all = 0;
  for (const cpudev_enumerator &flag :
       std::span(flags.description.enumerators, flags.description.count)) {
    all |= flag.value;
  }
  return all;
}

inline cpudev_fp_config ieee_arithmetic(const target::Isa &isa) noexcept {
  return CPUDEV_FP_DENORM | CPUDEV_FP_INF_NAN | CPUDEV_FP_ROUND_TO_NEAREST |
         CPUDEV_FP_ROUND_TO_ZERO | CPUDEV_FP_ROUND_TO_INF | (isa.has_fma() ? CPUDEV_FP_FMA : 0);
}

inline cpudev_architecture architecture_of(target::Architecture base,
                                           const target::CpuIdentity &identity) noexcept {
  switch (identity.intel_server) {
  case target::IntelServer::sapphire_rapids:
    return CPUDEV_ARCHITECTURE_INTEL_CPU_SPR;
  case target::IntelServer::granite_rapids:
    return CPUDEV_ARCHITECTURE_INTEL_CPU_GNR;
  case target::IntelServer::diamond_rapids:
    return CPUDEV_ARCHITECTURE_INTEL_CPU_DMR;
  case target::IntelServer::none:
    break;
  }
  return base == target::Architecture::x86_64    ? CPUDEV_ARCHITECTURE_X86_64
         : base == target::Architecture::aarch64 ? CPUDEV_ARCHITECTURE_AARCH64
                                                 : CPUDEV_ARCHITECTURE_UNKNOWN;
}

/// A kernel that is not in OpenCL C has sub-groups of one work-item.
inline constexpr auto all_sub_group_sizes = [] {
  std::array<std::uint32_t, 1 + target::sub_group_sizes.size()> sizes{1};
  std::ranges::copy(target::sub_group_sizes, sizes.begin() + 1);
  return sizes;
}();

} // namespace cpudev::info
