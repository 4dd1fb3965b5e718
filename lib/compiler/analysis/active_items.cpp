#include "analysis/active_items.hpp"

#include "analysis/memory_order.hpp"
#include "ir/sub_group.hpp"
#include "support/limits.hpp"

#include <llvm/ADT/DepthFirstIterator.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/PatternMatch.h>

namespace cpudev::compiler {
using namespace llvm;

namespace {

/// Each is computed whenever the region starts.
constexpr size_t most_bounds = 4;
/// In instructions, from a limit down to the parameters that it is computed from.
constexpr unsigned deepest_limit = 6;

bool is_invariant_at(unsigned depth, const Value *value) {
  if (const auto *parameter = dyn_cast<Argument>(value)) {
    return parameter->getArgNo() >= field::group_id && parameter->getArgNo() != field::item_index;
  }
  const auto *instruction = dyn_cast<Instruction>(value);
  return !instruction ||
         (depth < deepest_limit && !isa<PHINode>(instruction) &&
          !instruction->mayReadOrWriteMemory() && isSafeToSpeculativelyExecute(instruction) &&
          all_of(
              instruction->operand_values(),
              [&](const Value *operand) { return is_invariant_at(depth + 1, operand); }));
}

using BlockBounds = std::array<ActiveItems::Bound, axes>;

/// LLVM turns `x == 0 && y == 0` into `(x | y) == 0`.
void note_zero(Value *value, Value *zero, BlockBounds &bounds) {
  if (const std::optional<unsigned> axis = axis_of_local_id(value)) {
    bounds[*axis] = {zero, false, true};
  } else if (const auto *both = dyn_cast<BinaryOperator>(value);
             both && both->getOpcode() == Instruction::Or) {
    note_zero(both->getOperand(0), zero, bounds);
    note_zero(both->getOperand(1), zero, bounds);
  }
}

void note_condition(Value *condition, bool holds, BlockBounds &bounds) {
  using namespace PatternMatch;
  Value *left = nullptr;
  Value *right = nullptr;
  if (holds ? match(condition, m_LogicalAnd(m_Value(left), m_Value(right)))
            : match(condition, m_LogicalOr(m_Value(left), m_Value(right)))) {
    note_condition(left, holds, bounds);
    note_condition(right, holds, bounds);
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
  if (predicate == CmpInst::ICMP_EQ && match(right, m_Zero())) {
    note_zero(left, right, bounds);
    return;
  }
  const std::optional<unsigned> axis = axis_of_local_id(left);
  const bool inclusive = ICmpInst::isLE(predicate) || predicate == CmpInst::ICMP_EQ;
  if (axis && (inclusive || ICmpInst::isLT(predicate)) && is_group_invariant(right)) {
    bounds[*axis] = {right, CmpInst::isSigned(predicate), inclusive};
  }
}

} // namespace

bool is_group_invariant(const Value *value) { return is_invariant_at(0, value); }

std::optional<unsigned> axis_of_local_id(const Value *value) {
  const auto *parameter =
      dyn_cast<Argument>(isa<ZExtInst, SExtInst>(value) ? cast<User>(value)->getOperand(0) : value);
  if (!parameter || parameter->getArgNo() - field::local_id >= axes) {
    return std::nullopt;
  }
  return parameter->getArgNo() - field::local_id;
}

ActiveItems::ActiveItems(Function &region, const Compilation &compilation) {
  if (!compilation.options.optimize || fact::items_may_leave.of(region) ||
      fact::joins_groups.of(region)) {
    return;
  }
  const DominatorTree dominators(region);
  DenseMap<const DomTreeNode *, BlockBounds> by_block;
  for (const DomTreeNode *node : depth_first(dominators.getRootNode())) {
    BlockBounds own = by_block.lookup(node->getIDom());
    const BasicBlock *before = node->getIDom() ? node->getIDom()->getBlock() : nullptr;
    const auto *branch = before ? dyn_cast<BranchInst>(before->getTerminator()) : nullptr;
    for (unsigned side = 0; branch && branch->isConditional() && side < 2; ++side) {
      if (dominators.dominates(BasicBlockEdge(before, branch->getSuccessor(side)),
                               node->getBlock())) {
        note_condition(branch->getCondition(), side == 0, own);
      }
    }
    by_block[node] = own;
    if (any_of(*node->getBlock(), has_outward_effect) ||
        any_of(*node->getBlock(), needs_lockstep)) {
      for (auto [all, bound] : zip(bounds_, own)) {
        if (all.size() <= most_bounds && !is_contained(all, bound)) {
          all.push_back(bound);
        }
      }
    }
  }
  for (SmallVector<Bound, 1> &all : bounds_) {
    if (all.empty()) {
      all.push_back({ConstantInt::get(Type::getInt32Ty(region.getContext()), 1)});
    } else if (all.size() > most_bounds || is_contained(all, Bound{})) {
      all.clear();
    }
  }
}

uint64_t ActiveItems::constant_count(unsigned axis) const {
  uint64_t count = 0;
  for (const Bound &bound : bounds_[axis]) {
    const auto *limit = dyn_cast<ConstantInt>(bound.limit);
    if (!limit || limit->getValue().uge(limits::group_size.most)) {
      return 0;
    }
    // The first item always runs.
    count = std::max({count, limit->getZExtValue() + (bound.inclusive ? 1 : 0), uint64_t{1}});
  }
  return count;
}

} // namespace cpudev::compiler
