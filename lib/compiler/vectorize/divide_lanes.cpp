#include "vectorize/divide_lanes.hpp"

#include "transforms/safe_division.hpp"

#include <llvm/Analysis/VectorUtils.h>

namespace cpudev::compiler {
using namespace llvm;

namespace {

/// A float has the precision to divide 16-bit integers exactly, and a double 32-bit ones.
Value *divide_as_reals(IRBuilderBase &builder, Instruction::BinaryOps operation, Value *dividend,
                       Value *divisor) {
  Type *type = dividend->getType();
  Type *real = type->getWithNewType(type->getScalarSizeInBits() <= 16 ? builder.getFloatTy()
                                                                      : builder.getDoubleTy());
  const bool is_signed = is_signed_division(operation);
  const auto to_real = is_signed ? Instruction::SIToFP : Instruction::UIToFP;
  Value *ratio = builder.CreateCast(to_real, dividend, real);
  if (Value *shared = getSplatValue(divisor)) {
    // The excess outweighs rounding, and is too small to reach the next whole number.
    Type *scalar = real->getScalarType();
    Value *inverse =
        builder.CreateFDiv(ConstantFP::get(scalar, 1 + (scalar->isFloatTy() ? 0x1p-20 : 0x1p-40)),
                           builder.CreateCast(to_real, shared, scalar));
    ratio = builder.CreateFMul(
        ratio, builder.CreateVectorSplat(cast<VectorType>(type)->getElementCount(), inverse));
  } else {
    ratio = builder.CreateFDiv(ratio, builder.CreateCast(to_real, divisor, real));
  }
  Value *quotient = builder.CreateFreeze(
      builder.CreateCast(is_signed ? Instruction::FPToSI : Instruction::FPToUI, ratio, type));
  return is_remainder(operation) ? builder.CreateSub(dividend, builder.CreateMul(quotient, divisor))
                                 : quotient;
}

} // namespace

Value *divide_lanes(IRBuilderBase &builder, Instruction::BinaryOps operation, Value *dividend,
                    Value *divisor) {
  if (is_harmless_divisor(divisor)) {
    return builder.CreateBinOp(operation, dividend, divisor);
  }
  return dividend->getType()->getScalarSizeInBits() <= 32
             ? divide_as_reals(builder, operation, dividend, divisor)
             : guarded_division(builder, operation, dividend, divisor);
}

} // namespace cpudev::compiler
