// The vector forms of loads and stores, as classify_access() chooses them. Where an address's
// stride is conditional, a branch falls back on a gather or a loop over the lanes.
#pragma once

#include "vectorize/lane_values.hpp"

namespace cpudev::compiler {

/// `mask` has at least one lane.
void widen_load(LaneValues &values, llvm::LoadInst &load, llvm::Value *mask);
void widen_store(LaneValues &values, llvm::StoreInst &store, llvm::Value *mask);

} // namespace cpudev::compiler
