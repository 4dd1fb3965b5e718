#include "analysis/memory_order.hpp"

#include "ir/address_space.hpp"
#include "transforms/inline_calls.hpp"

#include <llvm/Analysis/AliasAnalysis.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/CFG.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

namespace cpudev::compiler {
using namespace llvm;

namespace {

struct FenceFunction {
  StringLiteral name;
  /// Nothing if its second argument gives the order.
  std::optional<AtomicOrdering> ordering;
};

constexpr FenceFunction fence_functions[] = {
    // OpenCL 1.2 has it commit earlier stores before later loads, which no weaker fence does.
    {"_Z9mem_fencej", AtomicOrdering::SequentiallyConsistent},
    {"_Z14read_mem_fencej", AtomicOrdering::AcquireRelease},
    {"_Z15write_mem_fencej", AtomicOrdering::AcquireRelease},
    {"_Z22atomic_work_item_fencej12memory_order12memory_scope", std::nullopt},
};

const FenceFunction *find_fence_function(const CallInst &call) {
  const Function *callee = call.getCalledFunction();
  const auto *found = find_if(fence_functions, [&](const FenceFunction &row) {
    return callee && callee->isDeclaration() && callee->getName() == row.name;
  });
  return found == std::end(fence_functions) ? nullptr : found;
}

/// An order that is not known until the kernel runs is met by the strongest.
AtomicOrdering fence_ordering(const Value *memory_order) {
  constexpr uint64_t relaxed = 0;
  constexpr uint64_t seq_cst = 5;
  const auto *order = dyn_cast<ConstantInt>(memory_order);
  if (!order || order->equalsInt(seq_cst)) {
    return AtomicOrdering::SequentiallyConsistent;
  }
  return order->equalsInt(relaxed) ? AtomicOrdering::NotAtomic : AtomicOrdering::AcquireRelease;
}

/// For a call of a fence or a barrier.
bool may_have_global_flag(const CallInst &call) {
  constexpr uint64_t global_mem_fence = 2;
  const auto *flags = dyn_cast<ConstantInt>(call.getArgOperand(0));
  return !flags || (flags->getZExtValue() & global_mem_fence) != 0;
}

bool is_atomic_or_volatile_in(const Instruction &instruction, unsigned address_space) {
  if (!instruction.isAtomic() && !instruction.isVolatile()) {
    return false;
  }
  return any_of(instruction.operand_values(), [&](const Value *operand) {
    return operand->getType()->isPointerTy() &&
           operand->getType()->getPointerAddressSpace() == address_space;
  });
}

bool links_items(const Instruction &instruction) {
  return links_threads(instruction) || is_atomic_or_volatile_in(instruction, space::local_memory);
}

} // namespace

bool is_fence_call(const CallInst &call) { return find_fence_function(call) != nullptr; }

void lower_fence_call(CallInst &call) {
  const std::optional<AtomicOrdering> fixed = find_fence_function(call)->ordering;
  const AtomicOrdering ordering = fixed ? *fixed : fence_ordering(call.getArgOperand(1));
  if (ordering != AtomicOrdering::NotAtomic) {
    // Lanes take turns between instructions, so they would notice accesses that passed any fence.
    IRBuilder<>(&call).CreateFence(ordering, may_have_global_flag(call) ? SyncScope::System
                                                                        : SyncScope::SingleThread);
  }
  call.eraseFromParent();
}

bool is_compiler_fence(const Instruction &instruction) {
  const auto *fence = dyn_cast<FenceInst>(&instruction);
  return fence && fence->getSyncScopeID() == SyncScope::SingleThread;
}

bool fences_buffers(const Instruction &instruction) {
  return is_barrier(instruction) ? may_have_global_flag(cast<CallInst>(instruction))
                                 : isa<FenceInst>(instruction) && !is_compiler_fence(instruction);
}

bool observes_others(const Instruction &instruction) {
  return links_items(instruction) &&
         (!instruction.use_empty() || isa<MemTransferInst>(instruction));
}

bool signals_others(const Instruction &instruction) {
  return links_items(instruction) && !isa<LoadInst>(instruction);
}

bool links_threads(const Instruction &instruction) {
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
  return isa<FenceInst>(instruction);
}

bool needs_fence_at_barriers(const Function &item) {
  return any_of(instructions(item), links_threads) &&
         any_of(instructions(item),
                [](const Instruction &any) { return is_barrier(any) && fences_buffers(any); });
}

void strengthen_hand_overs(Function &item, bool waits) {
  const auto hears_threads = [](const Instruction &any) {
    return links_threads(any) && observes_others(any);
  };
  if (none_of(instructions(item), hears_threads) ||
      (!waits && none_of(instructions(item), fences_buffers))) {
    return;
  }
  for (Instruction &instruction : instructions(item)) {
    if (!links_threads(instruction) || orders_accesses(instruction)) {
      continue;
    }
    if (auto *update = dyn_cast<AtomicRMWInst>(&instruction)) {
      update->setOrdering(AtomicOrdering::AcquireRelease);
    } else if (auto *exchange = dyn_cast<AtomicCmpXchgInst>(&instruction)) {
      exchange->setSuccessOrdering(AtomicOrdering::AcquireRelease);
      exchange->setFailureOrdering(AtomicOrdering::Acquire);
    }
  }
}

DenseSet<const Instruction *> reads_after_observations(const Function &item) {
  SmallVector<const Instruction *> pending(
      make_pointer_range(make_filter_range(instructions(item), observes_others)));
  DenseSet<const Instruction *> reached;
  DenseSet<const Instruction *> reads;
  while (!pending.empty()) {
    const Instruction *instruction = pending.pop_back_val();
    if (is_barrier(*instruction) || !reached.insert(instruction).second) {
      continue;
    }
    const auto *load = dyn_cast<LoadInst>(instruction);
    if (load && load->getPointerAddressSpace() != space::constant_memory) {
      reads.insert(load);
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

const Value *object_of(const Value *pointer) { return getUnderlyingObject(pointer, 0); }

bool objects_may_overlap(const Value *one, const Value *other) {
  if (one->getType() != other->getType()) {
    return false;
  }
  return one == other || !isa<Argument, AllocaInst>(one) || !isa<Argument, AllocaInst>(other) ||
         !(isIdentifiedObject(one) || isIdentifiedObject(other));
}

} // namespace cpudev::compiler
