#include "transforms/flatten_switches.hpp"

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/CFG.h>
#include <llvm/IR/IRBuilder.h>

namespace cpudev::compiler {
using namespace llvm;

namespace {

constexpr unsigned most_flattened_cases = 4;
constexpr size_t longest_flattened_arm = 5;

bool is_cheap_arm(const BasicBlock &arm) {
  return arm.getUniquePredecessor() && arm.getSingleSuccessor() &&
         arm.size() <= longest_flattened_arm && all_of(drop_end(arm), [](const Instruction &step) {
           return isa<CastInst, BinaryOperator>(step) && !step.isIntDivRem() &&
                  step.getOpcode() != Instruction::FDiv && isSafeToSpeculativelyExecute(&step);
         });
}

bool is_impossible_arm(const BasicBlock *arm) { return isa<UnreachableInst>(arm->front()); }

/// Null if the arms are not all cheap, or do not meet at once.
BasicBlock *join_of(SwitchInst &choice) {
  SmallSetVector<BasicBlock *, 2> joins;
  for (BasicBlock *arm : successors(choice.getParent())) {
    if (!is_impossible_arm(arm)) {
      joins.insert(is_cheap_arm(*arm) ? arm->getSingleSuccessor() : arm);
    }
  }
  return joins.size() == 1 && !is_cheap_arm(*joins.front()) ? joins.front() : nullptr;
}

void flatten_switch(SwitchInst &choice, BasicBlock &join) {
  BasicBlock *own = choice.getParent();
  for (BasicBlock *arm : successors(own)) {
    if (arm != &join) {
      own->splice(choice.getIterator(), arm, arm->begin(), arm->getTerminator()->getIterator());
    }
  }
  IRBuilder<> builder(&choice);
  for (PHINode &phi : join.phis()) {
    const auto value_from = [&](BasicBlock *arm) {
      return is_impossible_arm(arm) ? PoisonValue::get(phi.getType())
                                    : phi.getIncomingValueForBlock(arm == &join ? own : arm);
    };
    Value *chosen = value_from(choice.getDefaultDest());
    for (const auto &each : choice.cases()) {
      chosen =
          builder.CreateSelect(builder.CreateICmpEQ(choice.getCondition(), each.getCaseValue()),
                               value_from(each.getCaseSuccessor()), chosen);
    }
    phi.removeIncomingValueIf([&](unsigned index) { return phi.getIncomingBlock(index) == own; },
                              false);
    phi.addIncoming(chosen, own);
  }
  builder.CreateBr(&join);
  choice.eraseFromParent();
}

} // namespace

bool flatten_switches(Function &function) {
  bool changed = false;
  for (BasicBlock &block : function) {
    auto *choice = dyn_cast<SwitchInst>(block.getTerminator());
    if (BasicBlock *join =
            choice && choice->getNumCases() <= most_flattened_cases ? join_of(*choice) : nullptr) {
      flatten_switch(*choice, *join);
      changed = true;
    }
  }
  return changed;
}

} // namespace cpudev::compiler
