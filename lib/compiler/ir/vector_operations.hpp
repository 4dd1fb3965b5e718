// Small operations on vectors that IRBuilder lacks.
#pragma once

#include <llvm/IR/IRBuilder.h>

namespace cpudev::compiler {

/// The `count` lanes of `vector` from `first` on.
llvm::Value *slice(llvm::IRBuilderBase &builder, llvm::Value *vector, unsigned first,
                   unsigned count);

/// Gives a vector's lanes as scalars. Integers of up to 32 bits leave their register 64 bits at a
/// time, and shifts part them. That takes half as long as a way through the stack.
class LaneExtractor {
public:
  LaneExtractor(llvm::IRBuilderBase &builder, llvm::Value *vector);

  /// The first lane, then the second, and so on.
  llvm::Value *next();

private:
  llvm::IRBuilderBase &builder_;
  llvm::Value *vector_;
  llvm::Type *element_;
  unsigned per_word_ = 1;
  unsigned lane_ = 0;
  llvm::Value *word_ = nullptr;
};

/// Gives inactive lanes the index of an active one, so that all can load without a branch. `mask`
/// must have an active lane.
llvm::Value *redirect_inactive(llvm::IRBuilderBase &builder, llvm::Value *index, llvm::Value *mask);

} // namespace cpudev::compiler
