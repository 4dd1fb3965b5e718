// Gives masks the form in which the target holds them. LLVM's code generator sees one block at a
// time, and would pack and unpack them wherever they are combined or passed on.
#pragma once

#include "ir/vector_unit.hpp"

namespace cpudev::compiler {

/// After all optimisation, which would undo it.
void legalize_masks(llvm::Function &function, const VectorUnit &unit);

} // namespace cpudev::compiler
