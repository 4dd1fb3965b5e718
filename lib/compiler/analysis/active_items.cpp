#include "analysis/active_items.hpp"

#include "analysis/memory_order.hpp"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/PatternMatch.h>

namespace cpudev::compiler {
using namespace llvm;

namespace {

/// In instructions, from a limit down to the parameters that it is computed from.
constexpr unsigned deepest_limit = 6;

/// Whether `value` can be computed once for the group, before the region runs.
bool is_group_invariant(const Value *value, unsigned depth = 0) {
  if (const auto *parameter = dyn_cast<Argument>(value)) {
    return parameter->getArgNo() >= field::group_id && parameter->getArgNo() != field::item_index;
  }
  const auto *instruction = dyn_cast<Instruction>(value);
  return !instruction ||
         (depth < deepest_limit && !isa<PHINode>(instruction) &&
          !instruction->mayReadOrWriteMemory() && isSafeToSpeculativelyExecute(instruction) &&
          all_of(
              instruction->operand_values(),
              [&](const Value *operand) { return is_group_invariant(operand, depth + 1); }));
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
  if (!compilation.options.optimize || fact::items_may_leave.of(region) ||
      fact::joins_groups.of(region)) {
    return;
  }
  const DominatorTree dominators(region);
  BasicBlock *above_effects = nullptr;
  for (Instruction &instruction : make_filter_range(instructions(region), has_outward_effect)) {
    BasicBlock *block = instruction.getParent();
    above_effects =
        above_effects ? dominators.findNearestCommonDominator(above_effects, block) : block;
  }
  if (!above_effects) {
    bounds_.fill({ConstantInt::get(Type::getInt32Ty(region.getContext()), 1)});
    return;
  }
  for (const DomTreeNode *node = dominators[above_effects]->getIDom(); node;
       node = node->getIDom()) {
    const auto *branch = dyn_cast<BranchInst>(node->getBlock()->getTerminator());
    for (unsigned side = 0; branch && branch->isConditional() && side < 2; ++side) {
      if (dominators.dominates(BasicBlockEdge(node->getBlock(), branch->getSuccessor(side)),
                               above_effects)) {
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
  if (axis && (inclusive || ICmpInst::isLT(predicate)) && is_group_invariant(right)) {
    bounds_[*axis] = {right, CmpInst::isSigned(predicate), inclusive};
  }
}

bool ActiveItems::is_one_item(unsigned axis) const {
  const auto *limit = dyn_cast_or_null<ConstantInt>(bounds_[axis].limit);
  return limit && limit->equalsInt(bounds_[axis].inclusive ? 0 : 1);
}

} // namespace cpudev::compiler
