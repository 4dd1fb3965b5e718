// Loops in which each work-item reads its own row of a buffer, one element after another.
#pragma once

#include "analysis/shapes.hpp"
#include "transforms/optimize.hpp"

namespace cpudev::compiler {

/// Unrolls them, so that the loads of several turns can be joined. Needs, and leaves, the form that
/// Passes::Structure gives.
void unroll_row_loops(llvm::Function &function, ComparedItems items, Compilation &compilation);

} // namespace cpudev::compiler
