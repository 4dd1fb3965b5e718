// Turns one instruction of a work-item into code for all lanes.
#pragma once

#include "vectorize/lane_values.hpp"

namespace cpudev::compiler {

/// For any but a phi or a terminator. `bail_out` is where a failed speculation goes in the wide
/// form, and null in the masked one.
void widen_instruction(LaneValues &values, llvm::Instruction &instruction, llvm::Value *mask,
                       llvm::BasicBlock *bail_out);

/// Whether the vector form of `instruction` is short, and harmless when no lane is active.
bool needs_no_active_lane(const llvm::Instruction &instruction, const LaneValues &values);

} // namespace cpudev::compiler
