#include "transforms/division.hpp"

#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/InstIterator.h>

namespace cpudev::compiler {
using namespace llvm;

namespace {

bool is_signed_division(unsigned operation) {
  return operation == Instruction::SDiv || operation == Instruction::SRem;
}

bool is_remainder(unsigned operation) {
  return operation == Instruction::SRem || operation == Instruction::URem;
}

bool is_harmless_divisor(const Value *divisor) {
  const auto *constant = dyn_cast<Constant>(divisor);
  if (constant && constant->getType()->isVectorTy()) {
    constant = constant->getSplatValue();
  }
  const auto *number = dyn_cast_or_null<ConstantInt>(constant);
  return number && !number->isZero() && !number->isMinusOne();
}

SmallVector<BinaryOperator *> risky_divisions(Function &function) {
  SmallVector<BinaryOperator *> divisions;
  for (Instruction &instruction : instructions(function)) {
    if (instruction.isIntDivRem() && !is_harmless_divisor(instruction.getOperand(1))) {
      divisions.push_back(cast<BinaryOperator>(&instruction));
    }
  }
  return divisions;
}

Value *nonzero_divisor(IRBuilderBase &builder, Value *divisor) {
  return builder.CreateSelect(builder.CreateIsNull(divisor),
                              ConstantInt::get(divisor->getType(), 1), divisor);
}

Value *guarded_division(IRBuilderBase &builder, Instruction::BinaryOps operation, Value *dividend,
                        Value *divisor) {
  Type *type = divisor->getType();
  divisor = builder.CreateFreeze(divisor);
  if (!is_signed_division(operation)) {
    return builder.CreateBinOp(operation, dividend, nonzero_divisor(builder, divisor));
  }
  Value *one = ConstantInt::get(type, 1);
  Value *zero_or_minus_one = builder.CreateICmpULE(builder.CreateAdd(divisor, one), one);
  Value *result = builder.CreateBinOp(operation, dividend,
                                      builder.CreateSelect(zero_or_minus_one, one, divisor));
  if (is_remainder(operation)) {
    return result;
  }
  return builder.CreateSelect(builder.CreateICmpEQ(divisor, Constant::getAllOnesValue(type)),
                              builder.CreateNeg(dividend), result);
}

/// No vector unit divides integers. A float has the precision to divide 16-bit ones exactly, and a
/// double 32-bit ones.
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

void guard_zero_divisors(Function &function) {
  for (BinaryOperator *division : risky_divisions(function)) {
    IRBuilder<> builder(division);
    division->setOperand(1, nonzero_divisor(builder, division->getOperand(1)));
  }
}

void guard_divisions(Function &function) {
  for (BinaryOperator *division : risky_divisions(function)) {
    IRBuilder<> builder(division);
    division->replaceAllUsesWith(guarded_division(
        builder, division->getOpcode(), division->getOperand(0), division->getOperand(1)));
    division->eraseFromParent();
  }
}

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
