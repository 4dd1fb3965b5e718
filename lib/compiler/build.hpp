#pragma once

#include "driver/options.hpp"

namespace cpudev::cc {

/// Makes all that `options` asks for, and writes nothing unless all of it compiles. Throws a
/// Failure.
void build(const Options &options);

} // namespace cpudev::cc
