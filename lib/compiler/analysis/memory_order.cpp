#include "analysis/memory_order.hpp"

#include "analysis/aliasing.hpp"
#include "ir/address_space.hpp"
#include "ir/intrinsics.hpp"
#include "ir/item.hpp"
#include "ir/sub_group.hpp"
#include "ir/subroutine.hpp"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/CFG.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

namespace cpudev::compiler {
using namespace llvm;

namespace {

bool is_atomic_or_volatile_in(const Instruction &instruction, unsigned address_space) {
  if (!instruction.isAtomic() && !instruction.isVolatile()) {
    return is_communicating_call(instruction);
  }
  return any_of(pointer_operands(instruction),
                [&](const Value *pointer) { return may_be_written_in(pointer, address_space); });
}

} // namespace

SmallVector<const Value *, 2> pointer_operands(const Instruction &instruction) {
  SmallVector<const Value *, 2> pointers(
      make_filter_range(instruction.operand_values(), [](const Value *operand) {
        return operand->getType()->isPointerTy() && !isa<PoisonValue>(operand);
      }));
  if (const Function *callee = called_subroutine(instruction);
      callee && !callee->onlyAccessesArgMemory()) {
    pointers.push_back(
        ConstantPointerNull::get(PointerType::get(callee->getContext(), space::generic_memory)));
  }
  return pointers;
}

bool is_cross_item_access(const Instruction &instruction) {
  return is_cross_thread_access(instruction) ||
         is_atomic_or_volatile_in(instruction, space::local_memory);
}

bool may_be_written_in(const Value *pointer, unsigned address_space) {
  return !is_read_only(pointer) && may_point_to(pointer, address_space);
}

bool is_compiler_fence(const Instruction &instruction) {
  const auto *fence = dyn_cast<FenceInst>(&instruction);
  return fence && fence->getSyncScopeID() == SyncScope::SingleThread;
}

bool fences_buffers(const Instruction &instruction) {
  return is_barrier(instruction) ? may_fence_global_memory(cast<CallInst>(instruction))
                                 : isa<FenceInst>(instruction) && !is_compiler_fence(instruction);
}

bool observes_others(const Instruction &instruction) {
  return is_cross_item_access(instruction) &&
         (!instruction.use_empty() || isa<MemTransferInst>(instruction) ||
          is_communicating_call(instruction));
}

bool signals_others(const Instruction &instruction) {
  return is_cross_item_access(instruction) && !isa<LoadInst>(instruction);
}

bool is_cross_thread_access(const Instruction &instruction) {
  return is_atomic_or_volatile_in(instruction, space::global_memory);
}

bool orders_accesses(const Instruction &instruction) {
  if (const auto *load = dyn_cast<LoadInst>(&instruction)) {
    return isStrongerThanMonotonic(load->getOrdering());
  }
  if (const auto *store = dyn_cast<StoreInst>(&instruction)) {
    return isStrongerThanMonotonic(store->getOrdering());
  }
  if (const auto *update = dyn_cast<AtomicRMWInst>(&instruction)) {
    return isStrongerThanMonotonic(update->getOrdering());
  }
  if (const auto *exchange = dyn_cast<AtomicCmpXchgInst>(&instruction)) {
    return isStrongerThanMonotonic(exchange->getMergedOrdering());
  }
  return isa<FenceInst>(instruction) || is_communicating_call(instruction);
}

bool needs_fence_at_barriers(const Function &item) {
  return any_of(instructions(item), is_cross_thread_access) &&
         any_of(instructions(item),
                [](const Instruction &any) { return is_barrier(any) && fences_buffers(any); });
}

DenseSet<const Instruction *> reads_after_observations(const Function &item) {
  const auto may_take_lock = [may_wait = fact::may_wait.of(item)](const Instruction &any) {
    return observes_others(any) || (may_wait && isa<FenceInst>(any));
  };
  SmallVector<const Instruction *> pending(
      make_pointer_range(make_filter_range(instructions(item), may_take_lock)));
  DenseSet<const Instruction *> reached;
  DenseSet<const Instruction *> reads;
  while (!pending.empty()) {
    const Instruction *instruction = pending.pop_back_val();
    if (is_barrier(*instruction) || !reached.insert(instruction).second) {
      continue;
    }
    const auto *load = dyn_cast<LoadInst>(instruction);
    if (load ? !is_read_only(load->getPointerOperand())
             : called_subroutine(*instruction) && instruction->mayReadFromMemory()) {
      reads.insert(instruction);
    }
    if (!instruction->isTerminator()) {
      pending.push_back(instruction->getNextNode());
      continue;
    }
    for (const BasicBlock *next : successors(instruction)) {
      pending.push_back(&next->front());
    }
  }
  return reads;
}

bool has_outward_effect(const Instruction &instruction) {
  if (const auto *store = dyn_cast<StoreInst>(&instruction)) {
    const Value *object = object_of(store->getPointerOperand());
    return !isa<AllocaInst>(object) &&
           object != instruction.getFunction()->getArg(field::group_slots);
  }
  if (const auto *intrinsic = dyn_cast<MemIntrinsic>(&instruction)) {
    return !isa<AllocaInst>(object_of(intrinsic->getDest()));
  }
  return instruction.mayWriteToMemory() && !isAssumeLikeIntrinsic(&instruction) &&
         !is_compiler_fence(instruction) && !is_sub_group_operation(instruction);
}

} // namespace cpudev::compiler
