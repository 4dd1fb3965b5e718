// What to show of the passes as they run. It all goes to standard error.
#pragma once

#include <string>
#include <vector>

namespace cpudev::compiler {

struct PassDebugging {
  /// The passes before and after which to print the module. "all" stands for every one.
  std::vector<std::string> print_before;
  std::vector<std::string> print_after;
  bool time_passes = false;
  /// Whether to verify the module after each pass, and not just after the last.
#ifdef NDEBUG
  bool verify_each = false;
#else
  bool verify_each = true;
#endif
};

} // namespace cpudev::compiler
