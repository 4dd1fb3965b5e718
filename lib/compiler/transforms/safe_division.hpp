// Integer division that never traps. OpenCL leaves the result unspecified, but not the process
// dead.
#pragma once

#include <llvm/IR/IRBuilder.h>

namespace cpudev::compiler {

/// Before any optimisation, so that LLVM does not take a zero divisor for unreachable code.
void guard_zero_divisors(llvm::Function &function);

/// After all optimisation, since the guard against `INT_MIN / -1` hides strides from the
/// vectorizer.
void guard_divisions(llvm::Function &function);

/// A division or remainder of vectors, any lane of which may hold garbage.
llvm::Value *divide_lanes(llvm::IRBuilderBase &builder, llvm::Instruction::BinaryOps operation,
                          llvm::Value *dividend, llvm::Value *divisor);

} // namespace cpudev::compiler
