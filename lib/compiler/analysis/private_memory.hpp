// The variables that each work-item has to itself.
#pragma once

#include <llvm/IR/Instructions.h>

namespace cpudev::compiler {

/// The variable's size, which is the distance between items' copies unless they are interleaved.
uint64_t private_stride(const llvm::AllocaInst &variable);
llvm::SmallVector<llvm::AllocaInst *> private_variables(llvm::Function &function);
uint64_t private_bytes(llvm::Function &function);

} // namespace cpudev::compiler
