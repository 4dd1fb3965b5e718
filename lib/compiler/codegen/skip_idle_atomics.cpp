#include "codegen/skip_idle_atomics.hpp"

#include "analysis/memory_order.hpp"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

namespace cpudev::compiler {
using namespace llvm;

namespace {

struct Extremum {
  AtomicRMWInst::BinOp operation;
  /// Of the operand and the word.
  CmpInst::Predicate changes_if;
};

constexpr Extremum extrema[] = {
    {AtomicRMWInst::Max, CmpInst::ICMP_SGT},
    {AtomicRMWInst::Min, CmpInst::ICMP_SLT},
    {AtomicRMWInst::UMax, CmpInst::ICMP_UGT},
    {AtomicRMWInst::UMin, CmpInst::ICMP_ULT},
    // A number replaces a NaN.
    {AtomicRMWInst::FMax, CmpInst::FCMP_UGT},
    {AtomicRMWInst::FMin, CmpInst::FCMP_ULT},
};

void read_before(AtomicRMWInst &update, CmpInst::Predicate changes_if) {
  IRBuilder<> builder(&update);
  LoadInst *seen =
      builder.CreateAlignedLoad(update.getType(), update.getPointerOperand(), update.getAlign());
  seen->setAtomic(AtomicOrdering::Monotonic, update.getSyncScopeID());
  Instruction *end = SplitBlockAndInsertIfThen(
      builder.CreateCmp(changes_if, update.getValOperand(), seen), &update, false);
  builder.SetInsertPoint(&update);
  PHINode *result = builder.CreatePHI(update.getType(), 2);
  update.replaceAllUsesWith(result);
  update.moveBefore(end);
  result->addIncoming(seen, seen->getParent());
  result->addIncoming(&update, end->getParent());
}

} // namespace

void skip_idle_atomics(Module &module) {
  SmallVector<AtomicRMWInst *> updates;
  for (Function &function : module) {
    for (Instruction &instruction : instructions(function)) {
      if (isa<FenceInst>(instruction) && !is_compiler_fence(instruction)) {
        return;
      }
      auto *update = dyn_cast<AtomicRMWInst>(&instruction);
      if (update && !orders_accesses(*update)) {
        updates.push_back(update);
      }
    }
  }
  for (AtomicRMWInst *update : updates) {
    for (const Extremum &extremum : extrema) {
      if (extremum.operation == update->getOperation()) {
        read_before(*update, extremum.changes_if);
      }
    }
  }
}

} // namespace cpudev::compiler
