// The last resort for an instruction that has no vector form: a loop over the active lanes.
#pragma once

#include "vectorize/lane_values.hpp"

namespace cpudev::compiler {

/// Runs `instruction` in the order of the lanes, of which `mask` has at least one. Returns the
/// results as a vector, or null if it has none.
llvm::Value *run_lane_by_lane(LaneValues &values, llvm::Instruction &instruction,
                              llvm::Value *mask);

} // namespace cpudev::compiler
