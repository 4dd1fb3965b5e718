// Builds the base of a strided value: the scalar from which each lane's value follows.
#pragma once

#include "analysis/strides.hpp"

#include <llvm/IR/IRBuilder.h>

namespace cpudev::compiler {

/// A copy of `instruction` on `operands`, without the flags that hold only in active lanes.
llvm::Value *emit_without_flags(llvm::IRBuilderBase &builder, const llvm::Instruction &instruction,
                                llvm::ArrayRef<llvm::Value *> operands);

/// The base of a strided instruction, from the bases of its operands.
llvm::Value *emit_base(llvm::IRBuilderBase &builder, const llvm::Instruction &instruction,
                       const Derivation &derivation, llvm::ArrayRef<llvm::Value *> bases);

} // namespace cpudev::compiler
