// The cost model's view of a kernel that computes on OpenCL's vector types. One work-item of such a
// kernel may fill a register by itself, and then more items only serve to hide latency.
#pragma once

#include "analysis/shapes.hpp"
#include "ir/vector_unit.hpp"

namespace cpudev::compiler {

/// Most of the work is on vectors of at least this many 32-bit words. One if it is on scalars.
double usual_vector_words(const Shapes &shapes);

/// The work-items that must run side by side to keep the vector units busy in `blocks`. It compares
/// the longest chain of instructions on vectors with the number of them.
double items_to_hide_latency(llvm::ArrayRef<const llvm::BasicBlock *> blocks, bool is_loop,
                             const Shapes &shapes, const VectorUnit &unit);

} // namespace cpudev::compiler
