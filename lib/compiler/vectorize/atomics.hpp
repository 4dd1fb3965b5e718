// The vector forms of atomic updates. If all lanes update one address, their operands are reduced
// and one atomic operation does for them all. That is one of the orders in which the items could
// have run. Where the results are used, this is done only for sums, whose results follow from a
// prefix sum. All other updates run lane by lane.
#pragma once

#include "vectorize/lane_values.hpp"

namespace cpudev::compiler {

/// `mask` has at least one lane.
void widen_atomic(LaneValues &values, llvm::AtomicRMWInst &atomic, llvm::Value *mask);

} // namespace cpudev::compiler
