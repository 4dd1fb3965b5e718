// The last changes before code generation, which LLVM's optimisations would undo or be hurt by.
#pragma once

#include "ir/vector_unit.hpp"

namespace cpudev::compiler {

void finish_function(llvm::Function &function, const VectorUnit &unit);

} // namespace cpudev::compiler
