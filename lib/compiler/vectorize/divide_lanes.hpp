// Integer division of vectors, which neither x86 nor NEON has an instruction for.
#pragma once

#include <llvm/IR/IRBuilder.h>

namespace cpudev::compiler {

/// A division or remainder that cannot trap, whatever the inactive lanes hold.
llvm::Value *divide_lanes(llvm::IRBuilderBase &builder, llvm::Instruction::BinaryOps operation,
                          llvm::Value *dividend, llvm::Value *divisor);

} // namespace cpudev::compiler
