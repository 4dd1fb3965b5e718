// The last changes before code generation, which LLVM's optimisations would undo or be hurt by.
#pragma once

#include "vector_unit.hpp"

namespace cpudev::cc {

void finish_function(llvm::Function &function, const VectorUnit &unit);

} // namespace cpudev::cc
