// The vector forms of atomic updates. If all lanes update one address, their operands are reduced
// and one atomic operation does for them all. That is one of the orders in which the items could
// have run, except that a sum of floating-point numbers is associated otherwise. Where the results
// are used, integer sums get them from a prefix sum. Floating-point updates are then applied in the
// order of the lanes, within one compare-exchange. All other updates run lane by lane.
#pragma once

#include "vectorize/lane_values.hpp"

namespace cpudev::compiler {

/// `mask` has at least one lane.
void widen_atomic(LaneValues &values, llvm::AtomicRMWInst &atomic, llvm::Value *mask);

} // namespace cpudev::compiler
