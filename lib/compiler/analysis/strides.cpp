#include "analysis/strides.hpp"

#include "ir/address_space.hpp"
#include "ir/cloning.hpp"

#include <llvm/IR/GetElementPtrTypeIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/PatternMatch.h>

#include <cassert>

namespace cpudev::compiler {
using namespace llvm;

namespace {

const ConstantInt *small_constant(const Value *value) {
  const auto *constant = dyn_cast<ConstantInt>(value);
  return constant && constant->getBitWidth() <= 64 ? constant : nullptr;
}

int64_t wrapping_product(int64_t one, int64_t other) {
  return static_cast<int64_t>(static_cast<uint64_t>(one) * static_cast<uint64_t>(other));
}

class Rules {
public:
  Rules(const Instruction &instruction, ShapeLookup shape_of, unsigned lanes)
      : instruction_(instruction), lanes_(lanes) {
    for (const Value *operand : instruction.operand_values()) {
      operands_.push_back(shape_of(operand));
    }
  }

  Derivation derive() const {
    if (all_of(operands_, [](const Shape &shape) { return shape.is_uniform(); })) {
      return {Shape::uniform()};
    }
    Type *type = instruction_.getType();
    const bool fits = type->isPointerTy() || (type->isIntegerTy() && bits() <= 64);
    if (!fits || !all_of(operands_, [](const Shape &shape) { return shape.is_strided(); }) ||
        (instruction_.isIntDivRem() && !operands_[1].is_uniform())) {
      return {};
    }
    const bool all_alike = all_of(operands_, [](const Shape &shape) { return shape.stride == 0; });
    Derivation result = all_alike ? Derivation{Shape::uniform()} : by_operation();
    if (!result.shape.is_strided() || !has_short_span(result.shape.stride, bits()) ||
        (all_alike && isa<CallInst>(instruction_) && !isa<IntrinsicInst>(instruction_))) {
      return {};
    }
    result.shape.conditional = any_of(operands_, [](const Shape &in) { return in.conditional; });
    return result;
  }

private:
  unsigned bits() const {
    return instruction_.getType()->isPointerTy() ? 64
                                                 : instruction_.getType()->getScalarSizeInBits();
  }

  bool has_short_span(int64_t stride, unsigned width) const {
    const int64_t limit = maxIntN(width) / lanes_;
    return stride >= -limit && stride <= limit;
  }

  uint64_t span(unsigned operand) const {
    return std::abs(operands_[operand].stride) * (lanes_ - 1);
  }

  /// The only one of the first two operands whose stride is not zero.
  std::optional<unsigned> moving_operand() const {
    if ((operands_[0].stride != 0) == (operands_[1].stride != 0)) {
      return std::nullopt;
    }
    return operands_[0].stride != 0 ? 0 : 1;
  }

  Derivation by_operation() const {
    switch (instruction_.getOpcode()) {
    case Instruction::Add:
    case Instruction::Sub:
      return sum();
    case Instruction::Mul:
    case Instruction::Shl:
      return multiple();
    case Instruction::LShr:
    case Instruction::AShr:
      return shifted();
    case Instruction::UDiv:
    case Instruction::SDiv:
    case Instruction::URem:
    case Instruction::SRem:
      return divided();
    case Instruction::And:
    case Instruction::Or:
    case Instruction::Xor:
      return bitwise();
    case Instruction::SExt:
    case Instruction::ZExt:
      return extended();
    case Instruction::Trunc:
    case Instruction::PtrToInt:
    case Instruction::IntToPtr:
    case Instruction::AddrSpaceCast:
      return reinterpreted();
    case Instruction::Freeze:
      return wrapping(operands_[0].stride);
    case Instruction::GetElementPtr:
      return address();
    case Instruction::ICmp:
      return compared();
    case Instruction::Select:
      return selected();
    case Instruction::Call:
      return clamped();
    default:
      return {};
    }
  }

  Derivation wrapping(int64_t stride) const {
    stride = SignExtend64(stride, bits());
    return {stride == 0 ? Shape::uniform() : Shape::strided(stride)};
  }

  Derivation sum() const {
    const bool subtracts = instruction_.getOpcode() == Instruction::Sub;
    return wrapping(operands_[0].stride + (subtracts ? -1 : 1) * operands_[1].stride);
  }

  Derivation multiple() const {
    const ConstantInt *constant = small_constant(instruction_.getOperand(1));
    const bool shifts = instruction_.getOpcode() == Instruction::Shl;
    if (!constant || (shifts && constant->getZExtValue() >= std::min(bits(), 63U))) {
      return {};
    }
    const int64_t factor =
        shifts ? int64_t{1} << constant->getZExtValue() : constant->getSExtValue();
    return wrapping(wrapping_product(operands_[0].stride, factor));
  }

  Derivation shifted() const {
    if (moving_operand() != 0U) {
      return {};
    }
    const bool is_signed = instruction_.getOpcode() == Instruction::AShr;
    if (const ConstantInt *constant = small_constant(instruction_.getOperand(1))) {
      const int64_t divisor = int64_t{1} << std::min<uint64_t>(constant->getZExtValue(), 62);
      if (operands_[0].stride % divisor == 0) {
        return {Shape::strided(operands_[0].stride / divisor), Check::InRange, is_signed};
      }
      if (static_cast<uint64_t>(divisor) <= span(0)) {
        return {};
      }
    }
    return {Shape::uniform(), Check::SameResult, is_signed};
  }

  /// The row and column of a flat index: lanes mostly share the one, and walk along the other.
  Derivation divided() const {
    const unsigned operation = instruction_.getOpcode();
    const bool is_signed = operation == Instruction::SDiv || operation == Instruction::SRem;
    const ConstantInt *constant = small_constant(instruction_.getOperand(1));
    if (constant && constant->getZExtValue() <= span(0)) {
      return {};
    }
    if (operation == Instruction::UDiv || operation == Instruction::SDiv) {
      return {Shape::uniform(), Check::SameResult, is_signed};
    }
    return {in_range(operands_[0].stride, is_signed), Check::SameDistance, is_signed};
  }

  Derivation bitwise() const {
    using namespace PatternMatch;
    const auto *disjoint = dyn_cast<PossiblyDisjointInst>(&instruction_);
    if (disjoint && disjoint->isDisjoint()) {
      return sum();
    }
    const std::optional<unsigned> moving = moving_operand();
    if (!moving) {
      return {};
    }
    const Shape kept = Shape::strided(operands_[*moving].stride);
    if (match(&instruction_, m_Not(m_Value()))) {
      return {Shape::strided(-kept.stride)};
    }
    const Derivation passes_ones{kept, Check::BitsSet, false, *moving};
    const Derivation passes_zeros{kept, Check::BitsClear, false, *moving};
    const Derivation clears{Shape::uniform(), Check::BitsClear, false, *moving};
    const bool masks = instruction_.getOpcode() == Instruction::And;
    const Value *other = instruction_.getOperand(1 - *moving);
    if (const ConstantInt *constant = small_constant(other)) {
      const uint64_t differing = NextPowerOf2(span(*moving)) - 1;
      const uint64_t common = constant->getZExtValue() & differing;
      if (common == 0) {
        return masks ? clears : passes_zeros;
      }
      return masks && common == differing ? passes_ones : Derivation{};
    }
    if (!masks) {
      return passes_zeros;
    }
    // `i & (n - 1)` wraps an index; `i & n` tests a bit.
    match(other, m_ZExtOrSExt(m_Value(const_cast<Value *&>(other))));
    const bool wraps = match(
        other, m_CombineOr(m_Add(m_Value(), m_AllOnes()), m_Not(m_Shl(m_AllOnes(), m_Value()))));
    const bool tests =
        all_of(instruction_.users(), [](const User *user) { return isa<ICmpInst>(user); });
    return wraps || (!tests && isa<Argument>(other)) ? passes_ones : clears;
  }

  static Shape in_range(int64_t stride, bool is_signed) {
    Shape shape = Shape::strided(stride);
    (is_signed ? shape.no_signed_wrap : shape.no_unsigned_wrap) = true;
    return shape;
  }

  /// A lane that uses an index into a local or private array has a small one. The other lanes are
  /// within a span of that, so none comes near either end of 32 bits.
  bool indexes_small_arrays() const {
    return instruction_.getOperand(0)->getType()->isIntegerTy(32) && span(0) < small_array_bytes &&
           all_of(
               instruction_.users(),
               [](const User *user) {
                 const auto *address = dyn_cast<GetElementPtrInst>(user);
                 return address && address->isInBounds() &&
                        (address->getAddressSpace() == space::local_memory ||
                         address->getAddressSpace() == space::private_memory);
               });
  }

  Derivation extended() const {
    const Shape &in = operands_[0];
    const bool zero_extends = isa<ZExtInst>(instruction_);
    if (zero_extends && in.no_unsigned_wrap) {
      return {Shape::unwrapped(in.stride)};
    }
    const bool small = indexes_small_arrays();
    const bool is_signed = !zero_extends || instruction_.hasNonNeg() || small;
    const bool known = small || (is_signed && in.no_signed_wrap);
    return {in_range(in.stride, true), known ? Check::None : Check::InRange, is_signed};
  }

  Derivation reinterpreted() const {
    if (isa<IntToPtrInst>(instruction_) &&
        !instruction_.getOperand(0)->getType()->isIntegerTy(64)) {
      return {};
    }
    return wrapping(operands_[0].stride);
  }

  Derivation address() const {
    uint64_t stride = operands_[0].stride;
    unsigned operand = 1;
    for (auto step = gep_type_begin(instruction_); step != gep_type_end(instruction_); ++step) {
      const int64_t index_stride = operands_[operand++].stride;
      if (index_stride == 0) {
        continue;
      }
      if (!step.getOperand()->getType()->isIntegerTy(64)) {
        return {};
      }
      stride += index_stride * step.getSequentialElementStride(instruction_.getDataLayout());
    }
    return {Shape::strided(static_cast<int64_t>(stride))};
  }

  Derivation compared() const {
    const auto &compare = cast<ICmpInst>(instruction_);
    if (compare.isEquality() && operands_[0].stride == operands_[1].stride) {
      return {Shape::uniform()};
    }
    const std::optional<unsigned> moving = moving_operand();
    if (!moving || !compare.getOperand(0)->getType()->isIntegerTy()) {
      return {};
    }
    return {Shape::uniform(), compare.isEquality() ? Check::Misses : Check::SameResult,
            compare.isSigned(), *moving};
  }

  Derivation selected() const {
    if (operands_[1].stride == operands_[2].stride) {
      return {join(operands_[1], operands_[2])};
    }
    // An edge is clamped or mirrored; away from it, lanes walk forwards.
    const unsigned forwards = operands_[1].stride > operands_[2].stride ? 1 : 2;
    return {operands_[forwards], Check::Selected, false, forwards};
  }

  Derivation clamped() const {
    const auto *call = dyn_cast<IntrinsicInst>(&instruction_);
    const auto *bound = dyn_cast<MinMaxIntrinsic>(&instruction_);
    if (!bound && (!call || call->getIntrinsicID() != Intrinsic::abs)) {
      return {};
    }
    const std::optional<unsigned> moving = moving_operand();
    if (!moving) {
      return {};
    }
    const bool is_signed = !bound || bound->isSigned();
    return {in_range(operands_[*moving].stride, is_signed), Check::Unclamped, is_signed, *moving};
  }

  const Instruction &instruction_;
  unsigned lanes_;
  SmallVector<Shape, 4> operands_;
};

/// `instruction` on other operands, without the promises that hold only in active lanes.
Value *repeat_on(IRBuilderBase &builder, const Instruction &instruction,
                 ArrayRef<Value *> operands) {
  Instruction *copy =
      copy_with_operands(instruction, [&](Use &use) { return operands[use.getOperandNo()]; });
  copy->dropPoisonGeneratingAnnotations();
  copy->dropUBImplyingAttrsAndMetadata();
  return builder.Insert(copy);
}

} // namespace

Shape join(const Shape &one, const Shape &other) {
  if (one.kind == Shape::Kind::Unknown || other.kind == Shape::Kind::Unknown) {
    return one.kind == Shape::Kind::Unknown ? other : one;
  }
  if (!one.is_strided() || !other.is_strided() || one.stride != other.stride) {
    return Shape::varying();
  }
  return {Shape::Kind::Strided, one.stride, one.conditional || other.conditional,
          one.no_signed_wrap && other.no_signed_wrap,
          one.no_unsigned_wrap && other.no_unsigned_wrap};
}

Derivation derive(const Instruction &instruction, ShapeLookup shape_of, unsigned lanes) {
  return Rules(instruction, shape_of, lanes).derive();
}

Value *emit_base(IRBuilderBase &builder, const Instruction &instruction,
                 const Derivation &derivation, ArrayRef<Value *> bases) {
  if (isa<ZExtInst>(instruction) && derivation.is_signed) {
    return builder.CreateSExt(bases[0], instruction.getType());
  }
  const auto *disjoint = dyn_cast<PossiblyDisjointInst>(&instruction);
  if (disjoint && disjoint->isDisjoint()) {
    return builder.CreateAdd(bases[0], bases[1]);
  }
  if (derivation.check == Check::Selected || derivation.check == Check::Unclamped) {
    return bases[derivation.operand];
  }
  return repeat_on(builder, instruction, bases);
}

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
  Value *at_first = repeat_on(builder, instruction, operands);
  operands[derivation.operand] = last;
  Value *at_last = repeat_on(builder, instruction, operands);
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
