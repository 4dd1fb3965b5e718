// Atomic updates by many lanes.
#pragma once

#include "vectorize/lane_values.hpp"

namespace cpudev::compiler {

/// `mask` has at least one lane.
void widen_atomic(LaneValues &values, llvm::AtomicRMWInst &atomic, llvm::Value *mask);

} // namespace cpudev::compiler
