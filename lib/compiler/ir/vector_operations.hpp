// Small operations on vectors that IRBuilder lacks.
#pragma once

#include <llvm/IR/IRBuilder.h>

#include <optional>

namespace cpudev::compiler {

/// The `count` lanes of `vector` from `first` on.
llvm::Value *slice(llvm::IRBuilderBase &builder, llvm::Value *vector, unsigned first,
                   unsigned count);

/// Whether any element of a vector of conditions holds. It is a MaskTest, except for three
/// elements, which would straddle words.
llvm::Value *any_of_mask(llvm::IRBuilderBase &builder, llvm::Value *mask);

/// A test of whether any or all of a vector's conditions hold. LLVM's form for that is a comparison
/// of their bits, as one integer, with zero or with all ones.
struct MaskTest {
  static std::optional<MaskTest> of(const llvm::Instruction &instruction);

  llvm::Value *mask;
  /// The operation that folds the conditions: `or` for any, `and` for all.
  llvm::Instruction::BinaryOps fold;
  bool is_negated;
};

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
