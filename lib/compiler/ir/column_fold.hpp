// A column fold is the function that does a work-group reduction or scan. It takes the column of
// operands, the column of results and the number of work-items.
#pragma once

#include "ir/facts.hpp"

namespace cpudev::compiler {

inline constexpr unsigned column_count_argument = 2;

namespace fact {
/// A column fold that is a reduction.
inline constexpr Flag reduces_column{"cpudev.reduces-column"};
} // namespace fact

} // namespace cpudev::compiler
