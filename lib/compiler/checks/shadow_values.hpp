// The shadows of a function's values. A shadow has a 1 for each bit that depends on memory which
// nothing wrote. Its origin is the site that such a bit came from.
//
// How it works. Moving bits moves their shadows. A bitwise operation or a select lets a defined
// operand decide a bit, a sum spreads undefined bits upwards, and any other operation makes a whole
// element undefined. Constants, parameters and LLVM's own undefined values count as defined.
//
// Why it is correct. It only adds values. Where a rule is coarse, it errs towards undefined only
// for a result that depends on an undefined operand.
//
// Cost. A few instructions for each. Those of values that are always defined are constants.
#pragma once

#include <llvm/IR/IRBuilder.h>

namespace cpudev::compiler {

struct Shadow {
  /// Of the value's structure, with integers for its scalars.
  llvm::Value *bits;
  llvm::Value *origin;
};

class ShadowValues {
public:
  explicit ShadowValues(llvm::Function &function) : builder_(function.getContext()) {}

  llvm::Type *type_of(llvm::Type *type) const;

  /// Defined, unless it has been given a shadow.
  Shadow of(llvm::Value *value) const;
  void set(llvm::Value &value, Shadow shadow) { shadows_[&value] = shadow; }

  /// Gives a shadow to an instruction whose result depends only on its operands. Those that are no
  /// phi's must have theirs.
  void derive(llvm::Instruction &instruction);
  /// Comes last, and gives the phis their inputs.
  void close_phis();

private:
  llvm::Value *exact_bits(llvm::Instruction &instruction);
  llvm::Value *bits_of_binary(llvm::BinaryOperator &operation);
  llvm::Value *bits_of_shuffle(llvm::ShuffleVectorInst &shuffle);
  llvm::Value *spread(llvm::Value *bits, llvm::Type *type);
  llvm::Value *origin_among(llvm::ArrayRef<llvm::Value *> operands);

  llvm::IRBuilder<> builder_;
  llvm::DenseMap<llvm::Value *, Shadow> shadows_;
  llvm::SmallVector<llvm::PHINode *> phis_;
};

/// Whether any bit is set, as an i1.
llvm::Value *has_undefined_bit(llvm::IRBuilderBase &builder, llvm::Value *bits);

llvm::Constant *all_undefined(llvm::Type *shadow_type);

} // namespace cpudev::compiler
