// Loads whose lanes have unrelated addresses.
#pragma once

#include "lane_values.hpp"

namespace cpudev::cc {

/// `mask` has at least one lane.
llvm::Value *gather(LaneValues &values, llvm::LoadInst &load, llvm::Value *mask);

/// Unless the target's own gather is fast, turns each into separate loads, with the indices read
/// back from the stack. It comes after all optimisation, which would extract them from registers.
void expand_gathers(llvm::Function &function, const VectorUnit &unit);

} // namespace cpudev::cc
