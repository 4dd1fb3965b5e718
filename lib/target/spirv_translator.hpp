// Finding Khronos' program that turns SPIR-V into LLVM's IR. The runtime and cpudev-cc share this.
#pragma once

#include "support/settings.hpp"

namespace cpudev::target {

/// What to do when there is none.
inline constexpr const char *spirv_translator_advice =
    "install llvm-spirv-19, which Debian 13 and conda-forge have, or set CPUDEV_SPIRV_TRANSLATOR";

/// The program that CPUDEV_SPIRV_TRANSLATOR names, or else llvm-spirv-19 beside `compiler` or on
/// PATH. It is an absolute path, or empty if there is no such program.
std::string find_spirv_translator(const SettingReader &settings, const std::string &compiler);

} // namespace cpudev::target
