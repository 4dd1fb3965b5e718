#include "transforms/safe_division.hpp"

#include "ir/types.hpp"

#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/InstIterator.h>

namespace cpudev::compiler {
using namespace llvm;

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
  // A divisor that all elements share is guarded once, and so is still seen to be shared.
  Value *shared = getSplatValue(divisor);
  const auto spread = [&](Value *value) {
    return shared ? builder.CreateVectorSplat(element_count(dividend->getType()), value) : value;
  };
  divisor = builder.CreateFreeze(shared ? shared : divisor);
  if (!is_signed_division(operation)) {
    return builder.CreateBinOp(operation, dividend, spread(nonzero_divisor(builder, divisor)));
  }
  Type *type = divisor->getType();
  Value *one = ConstantInt::get(type, 1);
  Value *zero_or_minus_one = builder.CreateICmpULE(builder.CreateAdd(divisor, one), one);
  Value *result = builder.CreateBinOp(
      operation, dividend, spread(builder.CreateSelect(zero_or_minus_one, one, divisor)));
  if (is_remainder(operation)) {
    return result;
  }
  return builder.CreateSelect(builder.CreateICmpEQ(divisor, Constant::getAllOnesValue(type)),
                              builder.CreateNeg(dividend), result);
}

} // namespace cpudev::compiler
