#include "analysis/strides.hpp"

#include "analysis/rare_blocks.hpp"
#include "ir/address_space.hpp"

#include <llvm/IR/GetElementPtrTypeIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/PatternMatch.h>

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
    if (const std::optional<unsigned> usual = fits ? usual_arm() : std::nullopt) {
      Shape shape = operands_[*usual];
      shape.conditional |= operands_[0].conditional;
      return {shape, Check::Selected, false, *usual};
    }
    if (!fits || !all_of(operands_, [](const Shape &shape) { return shape.is_strided(); }) ||
        (instruction_.isIntDivRem() && !operands_[1].is_uniform())) {
      return {};
    }
    const bool all_zero_strides =
        all_of(operands_, [](const Shape &shape) { return shape.stride == 0; });
    Derivation result = all_zero_strides ? Derivation{Shape::uniform()} : by_operation();
    if (!result.shape.is_strided() || !has_short_span(result.shape.stride, bits()) ||
        (all_zero_strides && isa<CallInst>(instruction_) && !isa<IntrinsicInst>(instruction_))) {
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

  /// The strided operand of a select that rarely takes its other, varying one.
  std::optional<unsigned> usual_arm() const {
    if (!isa<SelectInst>(instruction_) || !operands_[0].is_strided() || operands_[0].stride != 0) {
      return std::nullopt;
    }
    for (const unsigned rare : {1U, 2U}) {
      if (operands_[rare].kind == Shape::Kind::Varying && operands_[3 - rare].is_strided() &&
          is_rarely_taken(instruction_, rare - 1)) {
        return 3 - rare;
      }
    }
    return std::nullopt;
  }

  /// The only one of the first two operands whose stride is not zero.
  std::optional<unsigned> strided_operand() const {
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
    if (strided_operand() != 0U) {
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

  /// As for the row and column of a flat index: the quotient is mostly uniform, and the remainder
  /// strided.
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
    const std::optional<unsigned> strided = strided_operand();
    if (!strided) {
      return {};
    }
    const Shape same = Shape::strided(operands_[*strided].stride);
    if (match(&instruction_, m_Not(m_Value()))) {
      return {Shape::strided(-same.stride)};
    }
    const Derivation passes_ones{same, Check::BitsSet, false, *strided};
    const Derivation passes_zeros{same, Check::BitsClear, false, *strided};
    const Derivation clears{Shape::uniform(), Check::BitsClear, false, *strided};
    const bool masks = instruction_.getOpcode() == Instruction::And;
    const Value *other = instruction_.getOperand(1 - *strided);
    if (const ConstantInt *constant = small_constant(other)) {
      const uint64_t differing = NextPowerOf2(span(*strided)) - 1;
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

  /// Whether no lane of the extended index can come near either end of 32 bits.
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
    const std::optional<unsigned> strided = strided_operand();
    if (!strided || !compare.getOperand(0)->getType()->isIntegerTy()) {
      return {};
    }
    return {Shape::uniform(), compare.isEquality() ? Check::Misses : Check::SameResult,
            compare.isSigned(), *strided};
  }

  Derivation selected() const {
    if (operands_[1].stride == operands_[2].stride) {
      return {join(operands_[1], operands_[2])};
    }
    // Such a select clamps or mirrors an index at an edge. Elsewhere it takes the greater stride.
    const unsigned forwards = operands_[1].stride > operands_[2].stride ? 1 : 2;
    return {operands_[forwards], Check::Selected, false, forwards};
  }

  Derivation clamped() const {
    const auto *call = dyn_cast<IntrinsicInst>(&instruction_);
    const auto *bound = dyn_cast<MinMaxIntrinsic>(&instruction_);
    if (!bound && (!call || call->getIntrinsicID() != Intrinsic::abs)) {
      return {};
    }
    const std::optional<unsigned> strided = strided_operand();
    if (!strided) {
      return {};
    }
    const bool is_signed = !bound || bound->isSigned();
    return {in_range(operands_[*strided].stride, is_signed), Check::Unclamped, is_signed, *strided};
  }

  const Instruction &instruction_;
  unsigned lanes_;
  SmallVector<Shape, 4> operands_;
};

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

} // namespace cpudev::compiler
