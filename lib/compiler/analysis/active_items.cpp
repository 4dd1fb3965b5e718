#include "analysis/active_items.hpp"

#include "analysis/memory_order.hpp"
#include "ir/cloning.hpp"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/PatternMatch.h>

namespace cpudev::compiler {
using namespace llvm;

namespace {

/// Whether `value` can be worked out before the region runs, once for the group.
bool is_known_beforehand(const Value *value, unsigned depth = 0) {
  if (const auto *parameter = dyn_cast<Argument>(value)) {
    return parameter->getArgNo() >= field::group_id && parameter->getArgNo() != field::item_index;
  }
  const auto *instruction = dyn_cast<Instruction>(value);
  return !instruction ||
         (depth < 6 && !isa<PHINode>(instruction) && !instruction->mayReadOrWriteMemory() &&
          isSafeToSpeculativelyExecute(instruction) &&
          all_of(
              instruction->operand_values(),
              [&](const Value *operand) { return is_known_beforehand(operand, depth + 1); }));
}

Value *evaluate_beforehand(IRBuilderBase &builder, Value *value, ArrayRef<Value *> arguments) {
  if (const auto *parameter = dyn_cast<Argument>(value)) {
    return arguments[parameter->getArgNo()];
  }
  const auto *instruction = dyn_cast<Instruction>(value);
  if (!instruction) {
    return value;
  }
  Instruction *copy = copy_with_operands(
      *instruction, [&](Use &operand) { return evaluate_beforehand(builder, operand, arguments); });
  // It now runs even if no item would have come to it.
  copy->dropUBImplyingAttrsAndMetadata();
  return builder.Insert(copy);
}

std::optional<unsigned> axis_of_local_id(const Value *value) {
  const auto *parameter =
      dyn_cast<Argument>(isa<ZExtInst, SExtInst>(value) ? cast<User>(value)->getOperand(0) : value);
  if (!parameter || parameter->getArgNo() - field::local_id >= axes) {
    return std::nullopt;
  }
  return parameter->getArgNo() - field::local_id;
}

} // namespace

ActiveItems::ActiveItems(Function &region, const Compilation &compilation) {
  // Where every item reaches every barrier, the first leaves in the group's slots what any would.
  if (!compilation.options.optimize || fact::items_may_leave.of(region) ||
      fact::joins_groups.of(region)) {
    return;
  }
  const DominatorTree dominators(region);
  BasicBlock *busy = nullptr;
  for (Instruction &instruction : make_filter_range(instructions(region), has_outward_effect)) {
    BasicBlock *block = instruction.getParent();
    busy = busy ? dominators.findNearestCommonDominator(busy, block) : block;
  }
  if (!busy) {
    bounds_.fill({ConstantInt::get(Type::getInt32Ty(region.getContext()), 1)});
    return;
  }
  for (const DomTreeNode *node = dominators[busy]->getIDom(); node; node = node->getIDom()) {
    const auto *branch = dyn_cast<BranchInst>(node->getBlock()->getTerminator());
    for (unsigned side = 0; branch && branch->isConditional() && side < 2; ++side) {
      if (dominators.dominates(BasicBlockEdge(node->getBlock(), branch->getSuccessor(side)),
                               busy)) {
        note_condition(branch->getCondition(), side == 0);
      }
    }
  }
}

void ActiveItems::note_condition(Value *condition, bool holds) {
  using namespace PatternMatch;
  Value *left = nullptr;
  Value *right = nullptr;
  if (holds ? match(condition, m_LogicalAnd(m_Value(left), m_Value(right)))
            : match(condition, m_LogicalOr(m_Value(left), m_Value(right)))) {
    note_condition(left, holds);
    note_condition(right, holds);
    return;
  }
  CmpInst::Predicate predicate = CmpInst::BAD_ICMP_PREDICATE;
  if (!match(condition, m_ICmp(predicate, m_Value(left), m_Value(right)))) {
    return;
  }
  predicate = holds ? predicate : CmpInst::getInversePredicate(predicate);
  if (axis_of_local_id(right)) {
    std::swap(left, right);
    predicate = CmpInst::getSwappedPredicate(predicate);
  }
  const std::optional<unsigned> axis = axis_of_local_id(left);
  const bool inclusive = ICmpInst::isLE(predicate) || predicate == CmpInst::ICMP_EQ;
  if (axis && (inclusive || ICmpInst::isLT(predicate)) && is_known_beforehand(right)) {
    bounds_[*axis] = {right, CmpInst::isSigned(predicate), inclusive};
  }
}

bool ActiveItems::is_one_item(unsigned axis) const {
  const auto *limit = dyn_cast_or_null<ConstantInt>(bounds_[axis].limit);
  return limit && limit->equalsInt(bounds_[axis].inclusive ? 0 : 1);
}

Value *ActiveItems::emit(IRBuilderBase &builder, unsigned axis, Value *count,
                         ArrayRef<Value *> arguments) const {
  const Bound &bound = bounds_[axis];
  if (!bound.limit) {
    return count;
  }
  if (is_one_item(axis)) {
    return builder.getInt32(1);
  }
  Value *limit = builder.CreateFreeze(evaluate_beforehand(builder, bound.limit, arguments));
  Type *type = limit->getType();
  if (bound.is_signed) {
    limit = builder.CreateBinaryIntrinsic(Intrinsic::smax, limit, ConstantInt::get(type, 0));
  }
  limit = builder.CreateBinaryIntrinsic(bound.inclusive ? Intrinsic::uadd_sat : Intrinsic::umax,
                                        limit, ConstantInt::get(type, 1));
  limit = builder.CreateBinaryIntrinsic(Intrinsic::umin, limit, builder.CreateZExt(count, type));
  return builder.CreateTrunc(limit, count->getType());
}

} // namespace cpudev::compiler
