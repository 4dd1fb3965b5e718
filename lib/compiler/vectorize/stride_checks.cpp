#include "vectorize/stride_checks.hpp"

#include "transforms/stride_bases.hpp"

#include <llvm/IR/IntrinsicInst.h>

#include <cassert>

namespace cpudev::compiler {
using namespace llvm;

Value *emit_check(IRBuilderBase &builder, const Instruction &instruction,
                  const Derivation &derivation, ArrayRef<Value *> bases, const Shape &checked,
                  unsigned lanes) {
  if (derivation.check == Check::Selected) {
    return derivation.operand == 1 ? bases[0] : builder.CreateNot(bases[0]);
  }
  assert(derivation.check != Check::None && checked.stride != 0);
  Value *first = bases[derivation.operand];
  const int64_t distance = checked.stride * (lanes - 1);
  assert(std::abs(distance) <= maxIntN(first->getType()->getIntegerBitWidth()) &&
         "lanes that wrapped could not be told from lanes in order");
  Value *last = builder.CreateAdd(first, ConstantInt::getSigned(first->getType(), distance));
  Value *low = distance > 0 ? first : last;
  Value *high = distance > 0 ? last : first;
  Value *span = ConstantInt::get(first->getType(), std::abs(distance));

  if (derivation.check == Check::Misses) {
    return builder.CreateICmpUGT(builder.CreateSub(bases[1 - derivation.operand], low), span);
  }
  if (derivation.check == Check::BitsClear || derivation.check == Check::BitsSet) {
    Value *other = bases[1 - derivation.operand];
    Value *bits = derivation.check == Check::BitsSet ? builder.CreateNot(other) : other;
    // All the bits that differ lie below the lowest of `bits`; with none, that wraps to the top.
    Value *below = builder.CreateAnd(builder.CreateNot(bits),
                                     builder.CreateSub(bits, ConstantInt::get(bits->getType(), 1)));
    return builder.CreateICmpULE(builder.CreateXor(first, last), below);
  }

  Value *ordered =
      checked.never_wraps(derivation.is_signed)
          ? builder.getTrue()
          : builder.CreateICmp(derivation.is_signed ? CmpInst::ICMP_SLT : CmpInst::ICMP_ULT, low,
                               high);
  if (derivation.check == Check::InRange) {
    return ordered;
  }
  if (derivation.check == Check::Unclamped) {
    const auto *bound = dyn_cast<MinMaxIntrinsic>(&instruction);
    if (!bound) {
      return builder.CreateAnd(builder.CreateIsNotNeg(low), ordered);
    }
    const CmpInst::Predicate keeps = CmpInst::getNonStrictPredicate(bound->getPredicate());
    Value *nearest = ICmpInst::isGE(keeps) ? low : high;
    return builder.CreateAnd(builder.CreateICmp(keeps, nearest, bases[1 - derivation.operand]),
                             ordered);
  }
  if (const auto *compare = dyn_cast<ICmpInst>(&instruction)) {
    // The result changes between `last_before` and the next number, which must not both be lanes.
    const CmpInst::Predicate predicate =
        derivation.operand == 0 ? compare->getPredicate() : compare->getSwappedPredicate();
    Value *last_before = bases[1 - derivation.operand];
    if (ICmpInst::isLT(predicate) || ICmpInst::isGE(predicate)) {
      last_before = builder.CreateSub(last_before, ConstantInt::get(first->getType(), 1));
    }
    return builder.CreateAnd(builder.CreateICmpUGE(builder.CreateSub(last_before, low), span),
                             ordered);
  }
  SmallVector<Value *, 4> operands(bases);
  Value *at_first = emit_without_flags(builder, instruction, operands);
  operands[derivation.operand] = last;
  Value *at_last = emit_without_flags(builder, instruction, operands);
  if (derivation.check == Check::SameDistance) {
    at_first = builder.CreateSub(first, at_first);
    at_last = builder.CreateSub(last, at_last);
  }
  return builder.CreateAnd(builder.CreateICmpEQ(at_first, at_last), ordered);
}

Value *emit_all_give(IRBuilderBase &builder, const ICmpInst &compare, bool result,
                     const Derivation &derivation, ArrayRef<Value *> bases, int64_t distance) {
  assert(derivation.check == Check::SameResult && distance != 0);
  CmpInst::Predicate predicate = result ? compare.getPredicate() : compare.getInversePredicate();
  predicate = derivation.operand == 0 ? predicate : CmpInst::getSwappedPredicate(predicate);
  const bool below = ICmpInst::isLT(predicate) || ICmpInst::isLE(predicate);
  Value *farthest = bases[derivation.operand];
  Type *type = farthest->getType();
  if (below == (distance < 0)) {
    farthest = builder.CreateAdd(farthest, ConstantInt::getSigned(type, distance));
  }
  // The lane farthest from the bound leaves room for the others. None passes a saturated bound.
  const Intrinsic::ID back = compare.isSigned() ? Intrinsic::ssub_sat : Intrinsic::usub_sat;
  const Intrinsic::ID on = compare.isSigned() ? Intrinsic::sadd_sat : Intrinsic::uadd_sat;
  const int64_t room = std::abs(distance) - (CmpInst::isStrictPredicate(predicate) ? 0 : 1);
  Value *bound = builder.CreateBinaryIntrinsic(below ? back : on, bases[1 - derivation.operand],
                                               ConstantInt::get(type, room));
  return builder.CreateICmp(CmpInst::getStrictPredicate(predicate), farthest, bound);
}

} // namespace cpudev::compiler
