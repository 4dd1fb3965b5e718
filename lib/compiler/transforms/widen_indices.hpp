// Narrow indices, such as `int`, that are extended to the width of an address.
#pragma once

#include "analysis/shapes.hpp"

namespace cpudev::compiler {

/// Rewrites `(long)(i + k)` as `(long)i + (long)k` where the sum is promised not to overflow.
///
/// The promise covers only the work-items that use the sum. In the first lane it may well wrap, and
/// its extension would then be no base for the others. The rewritten sum has the same value in each
/// item that uses it, and keeps its stride in all, so it needs neither the promise nor a check.
///
/// Returns whether it rewrote any. `shapes` are then out of date.
bool widen_indices(const Shapes &shapes);

} // namespace cpudev::compiler
