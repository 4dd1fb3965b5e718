#include "analysis/unit_loops.hpp"

#include "analysis/active_items.hpp"

#include <llvm/IR/Dominators.h>
#include <llvm/IR/PatternMatch.h>

namespace cpudev::compiler {
using namespace llvm;

std::optional<UnitLoop> UnitLoop::of(const Loop &loop) {
  using namespace PatternMatch;
  BasicBlock *before = loop.getLoopPredecessor();
  BasicBlock *last = loop.getLoopLatch();
  if (!before || !last || loop.getExitingBlock() != last) {
    return std::nullopt;
  }
  auto *latch = dyn_cast<BranchInst>(last->getTerminator());
  const auto *test = latch ? dyn_cast<ICmpInst>(latch->getCondition()) : nullptr;
  if (!test) {
    return std::nullopt;
  }
  CmpInst::Predicate predicate =
      loop.contains(latch->getSuccessor(0)) ? test->getPredicate() : test->getInversePredicate();
  Value *next = test->getOperand(0);
  Value *end = test->getOperand(1);
  if (loop.isLoopInvariant(next)) {
    std::swap(next, end);
    predicate = CmpInst::getSwappedPredicate(predicate);
  }
  if (!loop.isLoopInvariant(end) || !(ICmpInst::isLT(predicate) || predicate == CmpInst::ICMP_NE)) {
    return std::nullopt;
  }
  for (PHINode &counter : loop.getHeader()->phis()) {
    if (counter.getIncomingValueForBlock(last) == next &&
        match(next, m_Add(m_Specific(&counter), m_One()))) {
      return UnitLoop{counter.getIncomingValueForBlock(before), end, predicate, latch};
    }
  }
  return std::nullopt;
}

SmallVector<UnitLoop> shared_counts(Function &region) {
  const DominatorTree dominators(region);
  const LoopInfo loops(dominators);
  SmallVector<UnitLoop> found;
  for (const Loop *loop : loops.getLoopsInPreorder()) {
    if (!loop->isInnermost()) {
      continue;
    }
    const std::optional<UnitLoop> unit = UnitLoop::of(*loop);
    if (!unit || !is_group_invariant(unit->start) || !is_group_invariant(unit->end)) {
      return {};
    }
    found.push_back(*unit);
  }
  return found;
}

} // namespace cpudev::compiler
