#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace cpudev::program {

/// A caller's option string, as arguments of the compiler. None of them names an input, an output
/// or a target.
struct BuildOptions {
  /// Throws CPUDEV_ERROR_INVALID_BUILD_OPTIONS. Which `-cl-` options exist is left to the compiler.
  static BuildOptions parse(std::string_view text);

  std::vector<std::string> arguments;
  std::vector<std::string> include_directories;
  bool has_debug_info = false;
};

} // namespace cpudev::program
