#include "codegen/half_builder.hpp"

#include <bit>

namespace cpudev::compiler {
using namespace llvm;

namespace {

/// The digits that a float has and a half lacks.
constexpr unsigned dropped_digits = 13;
/// The difference of their exponents' biases, in a float's exponent field.
constexpr uint64_t half_rebias = (127 - 15) << 23;
constexpr uint64_t least_normal_half = 0x400;
constexpr uint64_t half_infinity = 0x7c00;
constexpr uint64_t half_quiet_nan = 0x7e00;
constexpr uint64_t float_infinity = 0x7f80'0000;

Constant *integer_like(const Value *model, uint64_t value) {
  return ConstantInt::get(model->getType(), value);
}

Constant *real_like(const Value *model, double value) {
  return ConstantFP::get(model->getType(), value);
}

} // namespace

Value *HalfBuilder::cast_elements(Instruction::CastOps how, Value *value, Type *element) {
  return CreateCast(how, value, value->getType()->getWithNewType(element));
}

Value *HalfBuilder::as_words(Value *floats) {
  return cast_elements(Instruction::BitCast, floats, getInt32Ty());
}

Value *HalfBuilder::as_floats(Value *words) {
  return cast_elements(Instruction::BitCast, words, getFloatTy());
}

Value *HalfBuilder::magnitude_of(Value *reals) {
  return CreateUnaryIntrinsic(Intrinsic::fabs, reals);
}

Value *HalfBuilder::bits_of(Value *halves) {
  return CreateBitCast(halves, replace_halves(halves->getType(), getInt16Ty()));
}

Value *HalfBuilder::extend(Value *halves) {
  if (!holds_halves(halves)) {
    return halves;
  }
  if (!can_convert_ && !isa<Constant>(halves)) {
    return extend_in_software(bits_of(halves));
  }
  // The code generator sees one block at a time, so bits from another become halves only here.
  return cast_elements(Instruction::FPExt, CreateBitCast(bits_of(halves), halves->getType()),
                       getFloatTy());
}

Value *HalfBuilder::extend_in_software(Value *bits) {
  Value *word = cast_elements(Instruction::ZExt, bits, getInt32Ty());
  Value *magnitude = CreateAnd(word, half_sign_bit - 1);
  Value *rebias =
      CreateSelect(CreateICmpSLT(magnitude, integer_like(word, half_infinity)),
                   integer_like(word, half_rebias), integer_like(word, 2 * half_rebias));
  Value *normal = CreateAdd(CreateShl(magnitude, dropped_digits), rebias);
  Value *units = cast_elements(Instruction::SIToFP, magnitude, getFloatTy());
  Value *subnormal = as_words(CreateFMul(units, real_like(units, 0x1p-24)));
  Value *chosen = CreateSelect(CreateICmpSLT(magnitude, integer_like(word, least_normal_half)),
                               subnormal, normal);
  return as_floats(CreateOr(chosen, CreateShl(CreateAnd(word, half_sign_bit), 16)));
}

Value *HalfBuilder::float_of_same_class(Value *bits) {
  Value *word = cast_elements(Instruction::ZExt, bits, getInt32Ty());
  Value *magnitude = CreateAnd(word, half_sign_bit - 1);
  Value *exponent = CreateSelect(CreateICmpSLT(magnitude, integer_like(word, half_infinity)),
                                 integer_like(word, 0), integer_like(word, float_infinity));
  Value *chosen = CreateOr(CreateShl(magnitude, dropped_digits), exponent);
  return as_floats(CreateOr(chosen, CreateShl(CreateAnd(word, half_sign_bit), 16)));
}

Value *HalfBuilder::round(Value *reals) {
  Value *floats = cast_elements(Instruction::FPTrunc, reals, getFloatTy());
  if (floats != reals) {
    Value *back = CreateFPExt(floats, reals->getType());
    Value *inexact = CreateFCmpONE(back, reals);
    Value *exact_magnitude = magnitude_of(reals);
    floats = round_to_odd(floats, inexact, CreateFCmpOGT(magnitude_of(back), exact_magnitude));
  }
  return can_convert_ ? bits_of(cast_elements(Instruction::FPTrunc, floats, getHalfTy()))
                      : round_in_software(floats);
}

Value *HalfBuilder::round_in_software(Value *floats) {
  Value *magnitude = magnitude_of(floats);
  Value *word = as_words(magnitude);
  // Just under half a unit is added, and the rest of that half if the unit is odd.
  Value *odd = CreateAnd(CreateLShr(word, dropped_digits), 1);
  Value *rebiased = CreateSub(word, integer_like(word, half_rebias - 0xfff));
  Value *normal = CreateLShr(CreateAdd(rebiased, odd), dropped_digits);
  // The last place of 0.5f is worth the least subnormal half.
  Value *subnormal = CreateSub(as_words(CreateFAdd(magnitude, real_like(floats, 0.5))),
                               integer_like(word, std::bit_cast<uint32_t>(0.5F)));
  Value *finite =
      CreateSelect(CreateFCmpOLT(magnitude, real_like(floats, 0x1p-14)), subnormal, normal);
  Value *special = CreateSelect(CreateFCmpUNO(floats, floats), integer_like(word, half_quiet_nan),
                                integer_like(word, half_infinity));
  Value *chosen =
      CreateSelect(CreateFCmpOLT(magnitude, real_like(floats, 0x1p16)), finite, special);
  Value *sign = CreateAnd(CreateLShr(as_words(floats), 16), half_sign_bit);
  return cast_elements(Instruction::Trunc, CreateOr(chosen, sign), getInt16Ty());
}

Value *HalfBuilder::round_to_odd(Value *nearest, Value *inexact, Value *too_large) {
  Value *word = as_words(nearest);
  Value *truncated = CreateAdd(word, CreateSExt(too_large, word->getType()));
  return as_floats(CreateOr(truncated, CreateZExt(inexact, word->getType())));
}

Value *HalfBuilder::fused_multiply_add(Value *x, Value *y, Value *z) {
  Value *factor = extend(x);
  Value *product = CreateFMul(factor, extend(y));
  Value *addend = extend(z);
  // The product is exact, and Knuth's two-sum gives what the sum loses.
  Value *sum = CreateFAdd(product, addend);
  Value *kept_of_addend = CreateFSub(sum, product);
  Value *lost_of_product = CreateFSub(product, CreateFSub(sum, kept_of_addend));
  Value *lost = CreateFAdd(lost_of_product, CreateFSub(addend, kept_of_addend));
  Value *zero = real_like(sum, 0);
  Value *inexact = CreateFCmpONE(lost, zero);
  return round(round_to_odd(sum, inexact, CreateFCmpOLT(CreateFMul(lost, sum), zero)));
}

} // namespace cpudev::compiler
