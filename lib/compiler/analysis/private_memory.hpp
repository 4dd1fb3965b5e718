// Lists and measures a function's private variables, of which each work-item needs its own copy.
//
// How it works. Every alloca is a variable. Its size is rounded up to its alignment, so that copies
// can lie end to end. inline-calls has refused any whose size is not constant.
//
// Cost. Linear in the function and in all that it calls.
#pragma once

#include <llvm/IR/Instructions.h>

namespace cpudev::compiler {

/// The variable's size, which is the distance between items' copies unless they are interleaved.
uint64_t private_stride(const llvm::AllocaInst &variable);
llvm::SmallVector<llvm::AllocaInst *> private_variables(llvm::Function &function);
/// Those of the function, and of the chain of calls from it that needs the most.
uint64_t private_bytes(llvm::Function &function);

/// Whether it gives a value that the work-item has kept across a barrier.
bool reads_item_memory(const llvm::LoadInst &load);

} // namespace cpudev::compiler
