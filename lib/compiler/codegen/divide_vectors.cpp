#include "codegen/divide_vectors.hpp"

#include "ir/structured_control.hpp"
#include "ir/types.hpp"
#include "transforms/safe_division.hpp"
#include "vectorize/divide_lanes.hpp"

#include <llvm/Analysis/VectorUtils.h>

namespace cpudev::compiler {
using namespace llvm;

namespace {

/// For fewer elements, the test of their sizes would cost as much as it saves.
constexpr unsigned fewest_long_elements = 4;

/// Whether all elements of both fit 31 bits, so that no quotient overflows a signed word.
Value *are_short(IRBuilderBase &builder, bool is_signed, Value *dividend, Value *divisor) {
  const auto from_zero = [&](Value *operand) {
    return is_signed ? builder.CreateAdd(operand, ConstantInt::get(operand->getType(), 1 << 30))
                     : operand;
  };
  Value *first = from_zero(dividend);
  Value *bits = builder.CreateOr(first, from_zero(divisor));
  return builder.CreateAndReduce(
      builder.CreateICmpULT(bits, ConstantInt::get(bits->getType(), uint64_t{1} << 31)));
}

Value *divide_as_words(IRBuilderBase &builder, Instruction::BinaryOps operation, Value *dividend,
                       Value *divisor) {
  Type *words = dividend->getType()->getWithNewBitWidth(32);
  Value *shared = getSplatValue(divisor);
  Value *short_divisor =
      shared ? builder.CreateVectorSplat(element_count(words),
                                         builder.CreateTrunc(shared, builder.getInt32Ty()))
             : builder.CreateTrunc(divisor, words);
  Value *result =
      divide_lanes(builder, is_remainder(operation) ? Instruction::SRem : Instruction::SDiv,
                   builder.CreateTrunc(dividend, words), short_divisor);
  return builder.CreateSExt(result, dividend->getType());
}

/// A loop is shorter than the divisions that LLVM would write out, and as quick.
Value *divide_each(IRBuilderBase &builder, Instruction::BinaryOps operation, Value *dividend,
                   Value *divisor) {
  AllocaInst *dividends = add_variable(builder, dividend->getType());
  AllocaInst *divisors = add_variable(builder, divisor->getType());
  builder.CreateAlignedStore(dividend, dividends, dividends->getAlign());
  builder.CreateAlignedStore(divisor, divisors, divisors->getAlign());
  Type *element = builder.getInt64Ty();
  build_count(builder, builder.getInt64(element_count(dividend->getType())), builder.getInt64(1),
              [&](Value *index) {
                Value *place = builder.CreateGEP(element, dividends, index);
                Value *left = builder.CreateLoad(element, place);
                Value *right =
                    builder.CreateLoad(element, builder.CreateGEP(element, divisors, index));
                builder.CreateStore(builder.CreateBinOp(operation, left, right), place);
              });
  return read(builder, dividends);
}

/// Keeps a splat recognisable.
Value *freeze_elements(IRBuilderBase &builder, Value *vector) {
  Value *shared = getSplatValue(vector);
  return shared ? builder.CreateVectorSplat(element_count(vector->getType()),
                                            builder.CreateFreeze(shared))
                : builder.CreateFreeze(vector);
}

Value *divide_longs(BinaryOperator &division) {
  BasicBlock *before = division.getParent();
  BasicBlock *after = before->splitBasicBlock(&division);
  before->getTerminator()->eraseFromParent();
  IRBuilder<> builder(before);
  builder.SetCurrentDebugLocation(division.getDebugLoc());
  const Instruction::BinaryOps operation = division.getOpcode();
  Value *dividend = builder.CreateFreeze(division.getOperand(0));
  Value *divisor = freeze_elements(builder, division.getOperand(1));
  Value *result = build_choice(
      builder, are_short(builder, is_signed_division(operation), dividend, divisor), Odds::Likely,
      [&] { return divide_as_words(builder, operation, dividend, divisor); },
      [&] { return divide_each(builder, operation, dividend, divisor); });
  builder.CreateBr(after);
  return result;
}

} // namespace

void divide_vectors(Function &function, Compilation &compilation) {
  for (BinaryOperator *division : risky_divisions(function)) {
    const Type *type = division->getType();
    Value *divisor = division->getOperand(1);
    if (!compilation.options.optimize || !type->isVectorTy() || isa<Constant>(divisor)) {
      continue;
    }
    if (type->getScalarSizeInBits() <= 32) {
      IRBuilder<> builder(division);
      division->replaceAllUsesWith(
          divide_lanes(builder, division->getOpcode(), division->getOperand(0), divisor));
      division->eraseFromParent();
    } else if (type->getScalarSizeInBits() == 64 && element_count(type) >= fewest_long_elements) {
      division->replaceAllUsesWith(divide_longs(*division));
      division->eraseFromParent();
    }
  }
}

} // namespace cpudev::compiler
