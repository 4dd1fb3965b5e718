// Gathers without the instruction.
#pragma once

#include "ir/vector_unit.hpp"

namespace cpudev::compiler {

/// Unless the target's own gather is fast, turns each into separate loads, with the indices read
/// back from the stack. It comes after all optimisation, which would extract them from registers.
void expand_gathers(llvm::Function &function, const VectorUnit &unit);

} // namespace cpudev::compiler
