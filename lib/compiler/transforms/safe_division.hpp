// Integer division that never traps. In OpenCL a division by zero, or of the least integer by -1,
// has an unspecified result. In LLVM it is undefined behaviour, and on x86 it ends the process.
#pragma once

#include <llvm/IR/IRBuilder.h>

namespace cpudev::compiler {

bool is_signed_division(unsigned operation);
bool is_remainder(unsigned operation);

/// Whether it is a constant other than 0 and -1, the same in every element.
bool is_harmless_divisor(const llvm::Value *divisor);

/// The divisions and remainders whose divisors are not harmless.
llvm::SmallVector<llvm::BinaryOperator *> risky_divisions(llvm::Function &function);

/// `divisor`, or 1 where that is zero.
llvm::Value *nonzero_divisor(llvm::IRBuilderBase &builder, llvm::Value *divisor);

/// A division or remainder that is defined for all operands, poison included.
llvm::Value *guarded_division(llvm::IRBuilderBase &builder, llvm::Instruction::BinaryOps operation,
                              llvm::Value *dividend, llvm::Value *divisor);

} // namespace cpudev::compiler
