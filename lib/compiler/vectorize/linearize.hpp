// Linearization: the vector form of a region's control flow. Uniform branches stay branches.
// Divergent ones become masks, and both of their sides run.
//
// How it works. Blocks are built in the order of analysis/divergence.hpp, so that each comes after
// all that can reach it. An edge writes its lanes and its phis' values to variables, which the
// target reads. At a divergent join, those writes blend by mask. A block is skipped when its mask
// is empty, unless it is short and harmless. A divergent loop repeats while any lane stays in it.
// If it ends on a test of an index, a lockstep copy without masks first runs the iterations that
// all lanes share.
//
// Why it is correct. A lane is in a block's mask exactly if its item would run the block. Its part
// of a phi's variable is last written by the edge that it took, and does not change once it has
// left a loop. A loop runs only with some lane active, so it ends when its items' loops do.
#pragma once

#include "vectorize/lane_values.hpp"

namespace cpudev::compiler {

/// Builds all of the region at the builder, under `mask`, and leaves the builder at its end.
/// Returns a subroutine's results as a vector, or null.
llvm::Value *linearize(LaneValues &values, llvm::Value *mask, llvm::BasicBlock *bail_out);

} // namespace cpudev::compiler
