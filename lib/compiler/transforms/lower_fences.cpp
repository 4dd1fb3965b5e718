#include "transforms/lower_fences.hpp"

#include "ir/intrinsics.hpp"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>

namespace cpudev::compiler {
using namespace llvm;

namespace {

AtomicOrdering fence_ordering(const Value *memory_order) {
  const auto *order = dyn_cast<ConstantInt>(memory_order);
  if (!order || order->equalsInt(to_underlying(MemoryOrder::SequentiallyConsistent))) {
    return AtomicOrdering::SequentiallyConsistent;
  }
  return order->equalsInt(to_underlying(MemoryOrder::Relaxed)) ? AtomicOrdering::NotAtomic
                                                               : AtomicOrdering::AcquireRelease;
}

void lower_fence(CallInst &call) {
  const AtomicOrdering ordering = fence_ordering(call.getArgOperand(1));
  if (ordering != AtomicOrdering::NotAtomic) {
    IRBuilder<>(&call).CreateFence(
        ordering, may_fence_global_memory(call) ? SyncScope::System : SyncScope::SingleThread);
  }
  call.eraseFromParent();
}

} // namespace

void lower_fences(Function &item) {
  for (Instruction &instruction : make_early_inc_range(instructions(item))) {
    if (is_barrier(instruction)) {
      cast<CallInst>(instruction).setCannotDuplicate();
    } else if (called_intrinsic(instruction) == ItemIntrinsic::Fence) {
      lower_fence(cast<CallInst>(instruction));
    }
  }
}

} // namespace cpudev::compiler
