// The vector form of a region's control flow. Branches that all lanes take alike stay branches;
// the rest become masks, and code is skipped when its mask is empty.
#pragma once

#include "vectorize/lane_values.hpp"

namespace cpudev::compiler {

/// Builds all of the region at the builder, under `mask`, and leaves the builder at its end.
void linearize(LaneValues &values, llvm::Value *mask, llvm::BasicBlock *give_up);

} // namespace cpudev::compiler
