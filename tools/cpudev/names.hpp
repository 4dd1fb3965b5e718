// Names as users type them.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace cli {

/// In lower case, with `_` for `-`, and without blanks around it.
std::string normalized(std::string_view name);

/// The message for a name that is none of `known`. It suggests the nearest, if one is near.
std::string unknown_name(std::string_view what, std::string_view name,
                         const std::vector<std::string> &known);

} // namespace cli
