// The vector forms of instructions that only compute.
#pragma once

#include "vectorize/lane_values.hpp"

namespace cpudev::compiler {

/// Computes all lanes, active or not. False, with nothing defined, if there is no such form.
bool widen_operation(LaneValues &values, llvm::Instruction &instruction);

/// Whether widen_operation() has a form for `call`.
bool has_vector_form(const llvm::CallInst &call, const Shapes &shapes, const VectorUnit &unit);

} // namespace cpudev::compiler
