// The marks of ir/debug_marks.hpp in vector code. A private variable has a copy for each lane, and
// is described as an array of those. One whose copies form no array loses its mark.
#pragma once

#include "vectorize/lane_values.hpp"

namespace cpudev::compiler {

/// Returns false if `instruction` is no mark.
bool widen_debug_mark(LaneValues &values, llvm::Instruction &instruction);

} // namespace cpudev::compiler
