// Which axis of a launch runs across the lanes. The rest of lowering knows only axis 0, so another
// axis takes its place.
#pragma once

#include "ir/compilation.hpp"

namespace cpudev::compiler {

/// Adds a copy of `item` with axis 0 exchanged for one along which clearly fewer accesses are
/// scattered, as in `a[get_global_id(0) * n + get_global_id(1)]`, if there is such an axis.
void choose_vector_axis(llvm::Function &item, Compilation &compilation);

} // namespace cpudev::compiler
