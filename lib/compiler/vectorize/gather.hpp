// Loads whose lanes have unrelated addresses.
#pragma once

#include "lane_values.hpp"

namespace cpudev::cc {

/// `mask` has at least one lane.
llvm::Value *gather(LaneValues &values, llvm::LoadInst &load, llvm::Value *mask);

} // namespace cpudev::cc
