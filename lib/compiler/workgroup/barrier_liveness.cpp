#include "workgroup/barrier_liveness.hpp"

#include <llvm/ADT/SmallPtrSet.h>
#include <llvm/IR/CFG.h>
#include <llvm/IR/InstIterator.h>

namespace cpudev::compiler {
using namespace llvm;

namespace {

SmallVector<BasicBlock *, 2> barriers_crossed(Instruction &value, const Barriers &barriers) {
  SmallVector<BasicBlock *> pending;
  for (const Use &use : value.uses()) {
    pending.push_back(block_of_use(use));
  }
  SmallPtrSet<BasicBlock *, 16> seen{value.getParent()};
  SmallVector<BasicBlock *, 2> crossed;
  while (!pending.empty()) {
    BasicBlock *block = pending.pop_back_val();
    if (seen.insert(block).second) {
      if (barriers.contains(block)) {
        crossed.push_back(block);
      }
      append_range(pending, predecessors(block));
    }
  }
  return crossed;
}

} // namespace

BasicBlock *block_of_use(const Use &use) {
  auto *user = cast<Instruction>(use.getUser());
  const auto *phi = dyn_cast<PHINode>(user);
  return phi ? phi->getIncomingBlock(use) : user->getParent();
}

BarrierLiveness find_live_values(Function &item, const Barriers &barriers) {
  BarrierLiveness liveness;
  for (Instruction &value : instructions(item)) {
    // Each region has its own copy of a variable that stays on the stack.
    if (isa<AllocaInst>(value)) {
      continue;
    }
    if (auto crossed = barriers_crossed(value, barriers); !crossed.empty()) {
      liveness[&value] = std::move(crossed);
    }
  }
  return liveness;
}

} // namespace cpudev::compiler
