// Loads whose lanes have unrelated addresses.
#pragma once

#include "vectorize/lane_values.hpp"

namespace cpudev::compiler {

/// `mask` has at least one lane.
llvm::Value *gather(LaneValues &values, llvm::LoadInst &load, llvm::Value *mask);

} // namespace cpudev::compiler
