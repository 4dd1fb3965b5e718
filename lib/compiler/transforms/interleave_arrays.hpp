// Private arrays of many work-items, laid out element by element. The same element of neighbouring
// items is then one vector in memory.
#pragma once

#include <llvm/IR/Instructions.h>

namespace cpudev::compiler {

/// Multiplies every offset into `variable` by `items`, and returns the size of its elements, which
/// is the distance from one item's copy to the next. If its uses do not allow that, it changes
/// nothing and returns zero.
uint64_t interleave_variable(llvm::AllocaInst &variable, llvm::Value *items);

/// Interleaves all that it can of the function's variables, and records their strides.
void interleave_arrays(llvm::Function &function, unsigned lanes);

} // namespace cpudev::compiler
