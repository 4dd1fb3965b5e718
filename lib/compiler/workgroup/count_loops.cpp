#include "workgroup/count_loops.hpp"

#include "analysis/active_items.hpp"
#include "analysis/loop_counts.hpp"
#include "analysis/unit_loops.hpp"
#include "transforms/optimize.hpp"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Transforms/Utils/Local.h>
#include <llvm/Transforms/Utils/ScalarEvolutionExpander.h>

namespace cpudev::compiler {
using namespace llvm;

namespace {

bool starts_below_end(const Loop &loop, const UnitLoop &unit, ScalarEvolution &evolution) {
  using namespace PatternMatch;
  const auto is_below = [&](Value *low, Value *high) {
    return evolution.isLoopEntryGuardedByCond(&loop, unit.predicate, evolution.getSCEV(low),
                                              evolution.getSCEV(high));
  };
  // LLVM has turned the guard `first < first + n` into `0 < n` if the sum does not wrap.
  const auto *sum = dyn_cast<OverflowingBinaryOperator>(unit.end);
  Value *length = nullptr;
  return is_below(unit.start, unit.end) ||
         (sum && match(sum, m_c_Add(m_Specific(unit.start), m_Value(length))) &&
          (CmpInst::isSigned(unit.predicate) ? sum->hasNoSignedWrap() : sum->hasNoUnsignedWrap()) &&
          is_below(Constant::getNullValue(length->getType()), length));
}

/// Null unless the loop is to be counted.
const SCEV *shared_length(const Loop &loop, const UnitLoop &unit, ScalarEvolution &evolution) {
  if (unit.predicate == CmpInst::ICMP_NE || is_group_invariant(unit.start)) {
    return nullptr;
  }
  const SCEV *length =
      evolution.getMinusSCEV(evolution.getSCEV(unit.end), evolution.getSCEV(unit.start));
  const bool may_vary = SCEVExprContains(length, [](const SCEV *part) {
    const auto *leaf = dyn_cast<SCEVUnknown>(part);
    return leaf ? !is_group_invariant(leaf->getValue()) : isa<SCEVAddRecExpr>(part);
  });
  return !may_vary && starts_below_end(loop, unit, evolution) ? length : nullptr;
}

void leave_after(const Loop &loop, BranchInst &latch, Value *length) {
  Type *type = length->getType();
  IRBuilder<> builder(&latch);
  PHINode *counter = PHINode::Create(type, 2, "", loop.getHeader()->begin());
  Value *next = builder.CreateNUWAdd(counter, ConstantInt::get(type, 1));
  for (BasicBlock *from : predecessors(loop.getHeader())) {
    counter->addIncoming(loop.contains(from) ? next : Constant::getNullValue(type), from);
  }
  Value *old_test = latch.getCondition();
  latch.setCondition(builder.CreateICmp(
      loop.contains(latch.getSuccessor(0)) ? CmpInst::ICMP_ULT : CmpInst::ICMP_UGE, next, length));
  RecursivelyDeleteTriviallyDeadInstructions(old_test);
}

} // namespace

void count_loops(Function &region, Compilation &compilation) {
  if (!compilation.options.optimize || !has_loops(region)) {
    return;
  }
  const DominatorTree dominators(region);
  const LoopInfo loops(dominators);
  LoopCounts counts(region, dominators, loops);
  for (const Loop *loop : loops.getLoopsInPreorder()) {
    const std::optional<UnitLoop> unit = UnitLoop::of(*loop);
    const SCEV *length = unit ? shared_length(*loop, *unit, counts.evolution()) : nullptr;
    if (!unit || !length) {
      continue;
    }
    Instruction *entry = loop->getLoopPredecessor()->getTerminator();
    SCEVExpander expander(counts.evolution(), region.getDataLayout(), "count", false);
    if (expander.isSafeToExpandAt(length, entry)) {
      Value *count = expander.expandCodeFor(length, nullptr, entry);
      counts.evolution().forgetLoop(loop);
      leave_after(*loop, *unit->latch, count);
    }
  }
}

} // namespace cpudev::compiler
