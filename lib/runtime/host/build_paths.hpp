#pragma once

#include "support/settings.hpp"

namespace cpudev::host {

/// Where building from source finds what it needs. Each is absolute, or empty if there is none.
struct BuildPaths {
  static BuildPaths find(const Settings &settings);

  std::string compiler;
  /// Empty too if there is no compiler.
  std::string spirv_translator;
  std::string cache;
};

} // namespace cpudev::host
