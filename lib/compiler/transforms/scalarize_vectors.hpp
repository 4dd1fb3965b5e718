// Rewrites an optimised item function into the forms that vectorize best.
#pragma once

#include "ir/vector_unit.hpp"
#include "transforms/optimize.hpp"

namespace cpudev::compiler {

/// Drops the markers that would be wrong once code is cut at barriers or run for several items, and
/// the alignment of buffers' vectors: hosts often pass memory that is aligned for scalars only.
void drop_promises(llvm::Function &item);

/// Turns short copies into loads and stores, and splits OpenCL's vectors if that saves shuffles.
void normalize_for_lanes(llvm::Function &item, const VectorUnit &unit, Optimizer &optimizer);

} // namespace cpudev::compiler
