// Conversions between the bits of halves and wider numbers, of scalars and vectors alike.
#pragma once

#include <llvm/IR/IRBuilder.h>

namespace cpudev::compiler {

inline constexpr uint64_t half_sign_bit = 0x8000;

inline bool holds_halves(const llvm::Value *value) {
  return value->getType()->getScalarType()->isHalfTy();
}

/// `type`, with `element` in place of its halves if it has any.
inline llvm::Type *replace_halves(llvm::Type *type, llvm::Type *element) {
  return type->getScalarType()->isHalfTy() ? type->getWithNewType(element) : type;
}

class HalfBuilder : public llvm::IRBuilder<> {
public:
  /// `can_convert` says that the target has instructions between float and half.
  HalfBuilder(llvm::LLVMContext &context, bool can_convert)
      : IRBuilder(context), can_convert_(can_convert) {}

  // These two give back a value that holds no halves.
  llvm::Value *bits_of(llvm::Value *halves);
  llvm::Value *extend(llvm::Value *halves);

  /// The bits of the halves that are nearest to floats or doubles.
  llvm::Value *round(llvm::Value *reals);

  /// The bits of x * y + z, rounded once.
  llvm::Value *fused_multiply_add(llvm::Value *x, llvm::Value *y, llvm::Value *z);

  /// Unlike an extended half, it is subnormal or signalling if the half is.
  llvm::Value *float_of_same_class(llvm::Value *bits);

private:
  llvm::Value *extend_in_software(llvm::Value *bits);
  llvm::Value *round_in_software(llvm::Value *floats);
  /// `too_large` says that the magnitude of `nearest` is above the exact one.
  llvm::Value *round_to_odd(llvm::Value *nearest, llvm::Value *inexact, llvm::Value *too_large);
  llvm::Value *cast_elements(llvm::Instruction::CastOps how, llvm::Value *value,
                             llvm::Type *element);
  llvm::Value *as_words(llvm::Value *floats);
  llvm::Value *as_floats(llvm::Value *words);
  llvm::Value *magnitude_of(llvm::Value *reals);

  bool can_convert_;
};

} // namespace cpudev::compiler
