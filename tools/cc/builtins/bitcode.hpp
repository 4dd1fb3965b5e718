// The compiled library of built-ins, which is part of the executable.
#pragma once

#include <string_view>

namespace cpudev::cc {

std::string_view builtins_bitcode();

} // namespace cpudev::cc
