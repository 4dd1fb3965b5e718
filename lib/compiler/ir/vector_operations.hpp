// Small operations on vectors that IRBuilder lacks.
#pragma once

#include <llvm/IR/IRBuilder.h>

namespace cpudev::compiler {

/// The `count` lanes of `vector` from `first` on.
llvm::Value *slice(llvm::IRBuilderBase &builder, llvm::Value *vector, unsigned first,
                   unsigned count);

/// Gives inactive lanes the index of an active one, so that all can load without a branch. `mask`
/// must have an active lane.
llvm::Value *redirect_inactive(llvm::IRBuilderBase &builder, llvm::Value *index, llvm::Value *mask);

} // namespace cpudev::compiler
