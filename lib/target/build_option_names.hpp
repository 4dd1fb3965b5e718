#pragma once

#include <string_view>
#include <vector>

namespace cpudev::target {

/// Those that BuildOptions takes, but for the warnings.
std::vector<std::string_view> build_option_names();

} // namespace cpudev::target
