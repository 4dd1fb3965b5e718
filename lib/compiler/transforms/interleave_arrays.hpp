// Private arrays of many work-items, laid out element by element. The same element of neighbouring
// items is then one vector in memory.
#pragma once

#include <llvm/IR/Instructions.h>

namespace cpudev::compiler {

/// The variable's size, which is the distance between items' copies unless they are interleaved.
uint64_t private_stride(const llvm::AllocaInst &variable);
llvm::SmallVector<llvm::AllocaInst *> private_variables(llvm::Function &function);
uint64_t private_bytes(llvm::Function &function);

/// Multiplies every offset into `variable` by `items`, and returns the size of its elements, which
/// is the distance from one item's copy to the next. If its uses do not allow that, it changes
/// nothing and returns zero.
uint64_t interleave_variable(llvm::AllocaInst &variable, llvm::Value *items);

} // namespace cpudev::compiler
