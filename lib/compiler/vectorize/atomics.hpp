// Atomic updates by many lanes.
#pragma once

#include "lane_values.hpp"

namespace cpudev::cc {

/// `mask` has at least one lane.
void widen_atomic(LaneValues &values, llvm::AtomicRMWInst &atomic, llvm::Value *mask);

} // namespace cpudev::cc
