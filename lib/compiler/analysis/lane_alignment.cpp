#include "analysis/lane_alignment.hpp"

#include "ir/item.hpp"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Support/KnownBits.h>

namespace cpudev::compiler {
using namespace llvm;

namespace {

constexpr unsigned deepest_alignment = 6;

class Alignment {
public:
  Alignment(const Function &function, ShapeLookup shape_of, unsigned lanes)
      : layout_(function.getDataLayout()), shape_of_(shape_of), lanes_(lanes) {}

  bool is_multiple(const Value *uniform) const {
    return computeKnownBits(uniform, layout_).countMinTrailingZeros() >= Log2_32(lanes_);
  }

  bool is_one_below_multiple(const Value *uniform) const {
    return computeKnownBits(uniform, layout_).countMinTrailingOnes() >= Log2_32(lanes_);
  }

  bool is_aligned(const Value *value, unsigned depth = 0) const {
    using namespace PatternMatch;
    if (const auto *parameter = dyn_cast<Argument>(value)) {
      return parameter->getArgNo() == field::local_id;
    }
    const Shape shape = shape_of_(value);
    const auto *step = dyn_cast<Instruction>(value);
    if (!step || !shape.is_exact() || shape.stride != 1 || depth == deepest_alignment) {
      return false;
    }
    if (isa<ZExtInst, SExtInst, TruncInst>(step) ||
        match(step, m_And(m_Value(), m_ConstantInt()))) {
      return is_aligned(step->getOperand(0), depth + 1);
    }
    if (!match(step, m_CombineOr(m_AddLike(m_Value(), m_Value()), m_URem(m_Value(), m_Value())))) {
      return false;
    }
    const unsigned strided = shape_of_(step->getOperand(0)).is_uniform() ? 1 : 0;
    const Value *other = step->getOperand(1 - strided);
    return shape_of_(other).is_uniform() && is_multiple(other) &&
           is_aligned(step->getOperand(strided), depth + 1);
  }

private:
  const DataLayout &layout_;
  ShapeLookup shape_of_;
  unsigned lanes_;
};

/// A mask's rule takes only constants that treat alike all bits up to the highest that differs.
const Value *checked_operand(const Instruction &instruction, const Derivation &derived) {
  using namespace PatternMatch;
  const Value *operand = instruction.getOperand(derived.operand);
  const Value *shifted = nullptr;
  return instruction.isBitwiseLogicOp() && match(operand, m_Shl(m_Value(shifted), m_ConstantInt()))
             ? shifted
             : operand;
}

} // namespace

bool passes_by_alignment(const Instruction &instruction, const Derivation &derived,
                         ShapeLookup shape_of, unsigned lanes) {
  const Function &function = *instruction.getFunction();
  const Alignment alignment(function, shape_of, lanes);
  if (!(fact::specialized.of(function) || fact::flat.of(function)) || isa<CallInst>(instruction) ||
      derived.check == Check::Selected || derived.check == Check::Misses ||
      !alignment.is_aligned(checked_operand(instruction, derived))) {
    return false;
  }
  if (isa<CastInst>(instruction)) {
    return true;
  }
  const Value *other = instruction.getOperand(1 - derived.operand);
  if (const auto *compare = dyn_cast<ICmpInst>(&instruction)) {
    const CmpInst::Predicate predicate =
        derived.operand == 0 ? compare->getPredicate() : compare->getSwappedPredicate();
    return ICmpInst::isLT(predicate) || ICmpInst::isGE(predicate)
               ? alignment.is_multiple(other)
               : alignment.is_one_below_multiple(other);
  }
  // The rules for masks and shifts take only constants that treat all the low bits alike.
  return isa<ConstantInt>(other) &&
         (!instruction.isIntDivRem() || (!derived.is_signed && alignment.is_multiple(other)));
}

} // namespace cpudev::compiler
