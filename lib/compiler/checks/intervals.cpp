#include "checks/intervals.hpp"

#include "ir/intrinsics.hpp"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/PatternMatch.h>

#include <cmath>

namespace cpudev::compiler {
using namespace llvm;
using namespace llvm::PatternMatch;

namespace {

constexpr double exact_limit = 0x1p52;
constexpr size_t most_intervals = 2000;
constexpr unsigned deepest_interval = 40;
constexpr unsigned most_enclosing_branches = 64;

/// No value of the type is below the negative of this, nor reaches it.
double limit_of(const Type *type) {
  return std::ldexp(1.0, static_cast<int>(type->getIntegerBitWidth()) - 1);
}

const BranchInst *branch_into(const BasicBlock *block) {
  const BasicBlock *before = block->getSinglePredecessor();
  const auto *branch = before ? dyn_cast<BranchInst>(before->getTerminator()) : nullptr;
  return branch && branch->isConditional() ? branch : nullptr;
}

} // namespace

Intervals::Intervals(Function &kernel)
    : dominators_(kernel), builder_(kernel.getEntryBlock().getTerminator()) {}

bool Intervals::is_invariant(const Value *value) const {
  const auto *instruction = dyn_cast<Instruction>(value);
  return instruction ? instruction->getParent()->isEntryBlock() : !isa<UndefValue>(value);
}

Value *Intervals::number(double value) { return ConstantFP::get(builder_.getDoubleTy(), value); }

Value *Intervals::least(Value *one, Value *other) {
  return !one     ? other
         : !other ? one
                  : builder_.CreateSelect(builder_.CreateFCmpOLT(one, other), one, other);
}

Value *Intervals::greatest(Value *one, Value *other) {
  return !one     ? other
         : !other ? one
                  : builder_.CreateSelect(builder_.CreateFCmpOGT(one, other), one, other);
}

Value *Intervals::is_natural(Interval interval) {
  return interval.low ? builder_.CreateFCmpOGE(interval.low, number(0)) : builder_.getFalse();
}

Intervals::Interval Intervals::provided(Value *condition, Interval interval, Type *type) {
  if (condition == builder_.getFalse()) {
    return {};
  }
  const auto choose = [&](Value *bound, double otherwise) {
    return !bound || condition == builder_.getTrue()
               ? bound
               : builder_.CreateSelect(condition, bound, number(otherwise));
  };
  return {choose(interval.low, -limit_of(type)), choose(interval.high, limit_of(type))};
}

Intervals::Interval Intervals::unless_wrapped(Interval interval, Type *type) {
  if (!interval.is_bounded()) {
    return {};
  }
  const double limit = std::min(limit_of(type), exact_limit);
  Value *fits_below = builder_.CreateFCmpOGE(interval.low, number(-limit));
  return provided(
      builder_.CreateAnd(fits_below, builder_.CreateFCmpOLT(interval.high, number(limit))),
      interval, type);
}

Intervals::Interval Intervals::exactly(Value *integer) {
  Value *value = builder_.CreateSIToFP(integer, builder_.getDoubleTy());
  Type *type = integer->getType();
  return limit_of(type) < exact_limit ? Interval{value, value}
                                      : unless_wrapped({value, value}, type);
}

Intervals::Interval Intervals::join(Interval one, Interval other) {
  return {one.low && other.low ? least(one.low, other.low) : nullptr,
          one.high && other.high ? greatest(one.high, other.high) : nullptr};
}

Intervals::Context Intervals::context_of(BasicBlock *block) const {
  for (const DomTreeNode *node = dominators_.getNode(block); node; node = node->getIDom()) {
    if (branch_into(node->getBlock())) {
      return node->getBlock();
    }
  }
  return nullptr;
}

SmallVector<Intervals::Fact> Intervals::facts_of(Value *value, Context context) const {
  SmallVector<Fact> facts;
  for (unsigned steps = 0; context && steps < most_enclosing_branches; ++steps) {
    const BranchInst &branch = *branch_into(context);
    const bool holds = branch.getSuccessor(0) == context;
    SmallVector<Value *> conditions{branch.getCondition()};
    for (size_t at = 0; at < conditions.size() && at < most_enclosing_branches; ++at) {
      Fact fact{};
      if (holds ? match(conditions[at], m_LogicalAnd(m_Value(fact.left), m_Value(fact.right)))
                : match(conditions[at], m_LogicalOr(m_Value(fact.left), m_Value(fact.right)))) {
        conditions.append({fact.left, fact.right});
      } else if (match(conditions[at],
                       m_c_ICmp(fact.predicate, m_Specific(value), m_Value(fact.right)))) {
        facts.push_back({holds ? fact.predicate : CmpInst::getInversePredicate(fact.predicate),
                         value, fact.right});
      }
    }
    context = context_of(context->getSinglePredecessor());
  }
  // An inequality moves only a bound that the others have set.
  std::ranges::partition(facts,
                         [](const Fact &fact) { return fact.predicate != CmpInst::ICMP_NE; });
  return facts;
}

Intervals::Interval Intervals::narrow(Interval interval, Value *value, Context context) {
  for (const Fact &fact : facts_of(value, context)) {
    Interval other = of(fact.right, context);
    const auto step = [&](Value *bound, double distance) {
      return bound && CmpInst::isStrictPredicate(fact.predicate)
                 ? builder_.CreateFAdd(bound, number(distance))
                 : bound;
    };
    if (fact.predicate == CmpInst::ICMP_NE) {
      const auto step_off = [&](Value *bound, double distance) -> Value * {
        Value *is_on = builder_.CreateAnd(builder_.CreateFCmpOEQ(bound, other.low),
                                          builder_.CreateFCmpOEQ(bound, other.high));
        return builder_.CreateSelect(is_on, builder_.CreateFAdd(bound, number(distance)), bound);
      };
      if (interval.is_bounded() && other.is_bounded()) {
        interval = {step_off(interval.low, 1), step_off(interval.high, -1)};
      }
      continue;
    }
    if (ICmpInst::isLT(fact.predicate) || ICmpInst::isLE(fact.predicate)) {
      other = CmpInst::isSigned(fact.predicate) ? Interval{nullptr, step(other.high, -1)}
              : other.high
                  ? provided(is_natural(other), {number(0), step(other.high, -1)}, value->getType())
                  : Interval{};
    } else if (fact.predicate != CmpInst::ICMP_EQ) {
      other = {step(other.low, 1), nullptr};
      if (CmpInst::isUnsigned(fact.predicate)) {
        other = provided(is_natural(interval), other, value->getType());
      }
    }
    interval = {greatest(interval.low, other.low), least(interval.high, other.high)};
  }
  return interval;
}

Intervals::Interval Intervals::of(Value *value, Context context) {
  const Type *type = value->getType();
  if (!type->isIntegerTy() || type->getIntegerBitWidth() > 64 || isa<UndefValue>(value) ||
      known_.size() >= most_intervals || depth_ >= deepest_interval) {
    return {};
  }
  const bool is_exact = is_invariant(value);
  // A cycle finds what is known so far.
  const auto [place, is_new] = known_.try_emplace({value, is_exact ? nullptr : context});
  if (is_new && is_exact) {
    place->second = exactly(value);
  } else if (is_new) {
    ++depth_;
    place->second = derive(*cast<Instruction>(value), context);
    place->second = narrow(place->second, value, context);
    --depth_;
  }
  return place->second;
}

Intervals::Interval Intervals::of_query(CallInst &call) {
  using enum ItemIntrinsic;
  const std::optional<ItemIntrinsic> query = called_intrinsic(call);
  if (!query || *query > GroupCount || !isa<ConstantInt>(call.getArgOperand(0))) {
    return {};
  }
  const auto ask = [&](ItemIntrinsic size) {
    return exactly(
        builder_.CreateCall(declare_intrinsic(*call.getModule(), size), call.getArgOperand(0)));
  };
  const auto below = [&](ItemIntrinsic size) {
    return builder_.CreateFSub(ask(size).high, number(1));
  };
  if (*query == GlobalId) {
    const Interval offset = ask(GlobalOffset);
    return unless_wrapped({offset.low, builder_.CreateFAdd(offset.high, below(GlobalSize))},
                          call.getType());
  }
  if (*query == LocalId || *query == GroupId) {
    return unless_wrapped({number(0), below(*query == LocalId ? WholeLocalSize : GroupCount)},
                          call.getType());
  }
  return *query == LocalSize ? Interval{number(1), ask(WholeLocalSize).high} : ask(*query);
}

Intervals::Interval Intervals::of_binary(BinaryOperator &operation, Context context) {
  Type *type = operation.getType();
  const Interval left = of(operation.getOperand(0), context);
  Interval right = of(operation.getOperand(1), context);
  const unsigned opcode = operation.getOpcode();
  if (const APInt *count = nullptr; operation.isShift()) {
    if (!match(operation.getOperand(1), m_APInt(count)) || count->uge(52)) {
      return {};
    }
    right.low = right.high = number(std::ldexp(1.0, static_cast<int>(count->getZExtValue())));
  }
  if (!right.is_bounded()) {
    return {};
  }
  Value *is_positive = builder_.CreateFCmpOGT(right.low, number(0));
  if (opcode == Instruction::And) {
    return provided(is_natural(right), {number(0), right.high}, type);
  }
  if (opcode == Instruction::URem || opcode == Instruction::SRem) {
    return provided(opcode == Instruction::URem ? is_positive
                                                : builder_.CreateAnd(is_positive, is_natural(left)),
                    {number(0), builder_.CreateFSub(right.high, number(1))}, type);
  }
  if (!left.is_bounded()) {
    return {};
  }
  if (opcode == Instruction::Add) {
    return unless_wrapped(
        {builder_.CreateFAdd(left.low, right.low), builder_.CreateFAdd(left.high, right.high)},
        type);
  }
  if (opcode == Instruction::Sub) {
    Interval difference{builder_.CreateFSub(left.low, right.high),
                        builder_.CreateFSub(left.high, right.low)};
    for (const Fact &fact : facts_of(operation.getOperand(0), context)) {
      if (fact.right == operation.getOperand(1) &&
          (ICmpInst::isGE(fact.predicate) || ICmpInst::isGT(fact.predicate))) {
        Value *is_ordered =
            CmpInst::isSigned(fact.predicate) ? builder_.getTrue() : is_natural(left);
        difference.low =
            builder_.CreateSelect(is_ordered, greatest(difference.low, number(0)), difference.low);
      }
    }
    return unless_wrapped(difference, type);
  }
  if (opcode == Instruction::Mul || opcode == Instruction::Shl) {
    Interval product;
    for (Value *one : {left.low, left.high}) {
      for (Value *other : {right.low, right.high}) {
        Value *corner = builder_.CreateFMul(one, other);
        product = {least(product.low, corner), greatest(product.high, corner)};
      }
    }
    return unless_wrapped(product, type);
  }
  if (operation.isShift() || operation.isIntDivRem()) {
    // Rounding cannot carry a quotient of such numbers across a whole one.
    const auto quotient = [&](Value *dividend, Value *divisor) {
      return builder_.CreateUnaryIntrinsic(Intrinsic::floor,
                                           builder_.CreateFDiv(dividend, divisor));
    };
    Value *is_exact = builder_.CreateFCmpOLT(left.high, number(exact_limit));
    return provided(builder_.CreateAnd({is_positive, is_natural(left), is_exact}),
                    {quotient(left.low, right.high), quotient(left.high, right.low)}, type);
  }
  return {};
}

Intervals::Interval Intervals::of_counter(PHINode &phi, BinaryOperator &next, Interval start) {
  Type *type = phi.getType();
  const Context context = context_of(next.getParent());
  Value *step = next.getOperand(1);
  const bool is_positive = match(step, m_StrictlyPositive());
  const unsigned opcode = next.getOpcode();
  if (opcode == Instruction::Add && next.hasNoSignedWrap()) {
    return match(step, m_Negative())
               ? Interval{nullptr, start.high}
               : provided(is_natural(of(step, context)), {start.low, nullptr}, type);
  }
  if (opcode == Instruction::Sub && next.hasNoSignedWrap() && is_positive) {
    return {nullptr, start.high};
  }
  if (opcode == Instruction::Mul && next.hasNoSignedWrap() && is_positive) {
    return provided(is_natural(start), {start.low, nullptr}, type);
  }
  if (opcode == Instruction::Shl && match(step, m_One())) {
    Value *last = narrow({}, &phi, context).high;
    Value *fits =
        last ? builder_.CreateFCmpOLT(last, number(limit_of(type) / 2)) : builder_.getFalse();
    return provided(builder_.CreateAnd(is_natural(start), fits), {start.low, nullptr}, type);
  }
  const bool shrinks = opcode == Instruction::LShr || opcode == Instruction::AShr ||
                       opcode == Instruction::UDiv || opcode == Instruction::SDiv;
  return shrinks && is_positive ? provided(is_natural(start), {number(0), start.high}, type)
                                : Interval{};
}

Intervals::Interval Intervals::of_phi(PHINode &phi) {
  const auto incoming = [&](unsigned index) {
    return of(phi.getIncomingValue(index), context_of(phi.getIncomingBlock(index)));
  };
  for (unsigned index = 0; phi.getNumIncomingValues() == 2 && index < 2; ++index) {
    if (auto *next = dyn_cast<BinaryOperator>(phi.getIncomingValue(index));
        next && next->getOperand(0) == &phi) {
      return of_counter(phi, *next, incoming(1 - index));
    }
  }
  Interval all = incoming(0);
  for (unsigned index = 1; index < phi.getNumIncomingValues(); ++index) {
    all = join(all, incoming(index));
  }
  return all;
}

Intervals::Interval Intervals::derive(Instruction &instruction, Context context) {
  Type *type = instruction.getType();
  Value *one = nullptr;
  Value *other = nullptr;
  if (auto *operation = dyn_cast<BinaryOperator>(&instruction)) {
    return of_binary(*operation, context);
  }
  if (auto *phi = dyn_cast<PHINode>(&instruction)) {
    return of_phi(*phi);
  }
  if (match(&instruction, m_CombineOr(m_SExt(m_Value(one)), m_Freeze(m_Value(one))))) {
    return of(one, context);
  }
  if (match(&instruction, m_Trunc(m_Value(one)))) {
    return unless_wrapped(of(one, context), type);
  }
  if (match(&instruction, m_ZExt(m_Value(one)))) {
    const Interval source = of(one, context);
    // A table that a byte indexes mostly has room for all of them.
    return one->getType()->getIntegerBitWidth() <= 8 && !source.is_bounded()
               ? Interval{number(0), number(2 * limit_of(one->getType()) - 1)}
               : provided(is_natural(source), source, type);
  }
  const bool is_signed =
      match(&instruction, m_CombineOr(m_SMin(m_Value(), m_Value()), m_SMax(m_Value(), m_Value())));
  if (match(&instruction, m_MaxOrMin(m_Value(one), m_Value(other)))) {
    const Interval left = of(one, context);
    const Interval right = of(other, context);
    Interval result = join(left, right);
    if (match(&instruction,
              m_CombineOr(m_SMax(m_Value(), m_Value()), m_UMax(m_Value(), m_Value())))) {
      result.low = greatest(left.low, right.low);
    } else {
      result.high = least(left.high, right.high);
    }
    return is_signed
               ? result
               : provided(builder_.CreateAnd(is_natural(left), is_natural(right)), result, type);
  }
  if (match(&instruction, m_Select(m_Value(), m_Value(one), m_Value(other)))) {
    const Interval left = of(one, context);
    return join(left, of(other, context));
  }
  auto *call = dyn_cast<CallInst>(&instruction);
  return call ? of_query(*call) : Interval{};
}

Intervals::Interval Intervals::of_sum(ArrayRef<Value *> terms, BasicBlock *block) {
  Interval sum{number(0), number(0)};
  for (Value *term : terms) {
    const Interval next = of(term, context_of(block));
    if (!sum.is_bounded() || !next.is_bounded()) {
      return {};
    }
    sum = unless_wrapped(
        {builder_.CreateFAdd(sum.low, next.low), builder_.CreateFAdd(sum.high, next.high)},
        term->getType());
  }
  return sum;
}

Value *Intervals::to_integer(Value *bound) {
  Value *is_exact =
      builder_.CreateFCmpOLE(greatest(bound, builder_.CreateFNeg(bound)), number(exact_limit));
  return builder_.CreateFPToSI(builder_.CreateSelect(is_exact, bound, number(-0x1p63)),
                               builder_.getInt64Ty());
}

} // namespace cpudev::compiler
