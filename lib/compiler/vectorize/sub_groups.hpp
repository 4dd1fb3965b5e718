// The vector forms of the operations of ir/sub_group.hpp, in a vector that is one sub-group.
#pragma once

#include "vectorize/lane_values.hpp"

namespace cpudev::compiler {

/// Returns false if `instruction` is no such operation, nor a yield.
bool widen_sub_group_operation(LaneValues &values, llvm::Instruction &instruction,
                               llvm::Value *mask);

} // namespace cpudev::compiler
