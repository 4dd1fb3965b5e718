// Builds the scalar tests that show at run time whether a conditional stride holds.
#pragma once

#include "analysis/strides.hpp"

#include <llvm/IR/IRBuilder.h>

namespace cpudev::compiler {

/// Whether the check holds. `checked` is the shape of its operand.
llvm::Value *emit_check(llvm::IRBuilderBase &builder, const llvm::Instruction &instruction,
                        const Derivation &derivation, llvm::ArrayRef<llvm::Value *> bases,
                        const Shape &checked, unsigned lanes);

/// True only if the lanes do not wrap and `compare` gives `result` in all of them. Its check is
/// SameResult. This costs one comparison in a loop, where the check and the base cost three.
/// `distance` is from the first lane of the strided operand to the last.
llvm::Value *emit_all_give(llvm::IRBuilderBase &builder, const llvm::ICmpInst &compare, bool result,
                           const Derivation &derivation, llvm::ArrayRef<llvm::Value *> bases,
                           int64_t distance);

} // namespace cpudev::compiler
