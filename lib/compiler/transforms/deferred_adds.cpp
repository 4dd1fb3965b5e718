#include "transforms/deferred_adds.hpp"

#include "analysis/aliasing.hpp"
#include "analysis/memory_order.hpp"
#include "analysis/shapes.hpp"
#include "ir/address_space.hpp"
#include "ir/cloning.hpp"
#include "ir/item.hpp"
#include "ir/structured_control.hpp"
#include "transforms/inline_calls.hpp"

#include <llvm/ADT/DepthFirstIterator.h>
#include <llvm/IR/CFG.h>
#include <llvm/IR/InstIterator.h>

namespace cpudev::compiler {
using namespace llvm;

namespace {

/// Each entry is a counter's address and a sum. More cost every call more to clear and to flush.
constexpr uint64_t table_entries = 1024;
constexpr StringLiteral adder_name = "cpudev.defer.add";

bool is_plain_count(const Instruction &instruction) {
  const auto *atomic = dyn_cast<AtomicRMWInst>(&instruction);
  return atomic && atomic->use_empty() && atomic->getType()->isIntegerTy(32) &&
         atomic->getPointerAddressSpace() == space::global_memory &&
         atomic->getOperation() == AtomicRMWInst::Add;
}

/// Whether it may touch the counter, or tell other threads that it is ready.
bool may_observe_count(const Instruction &instruction, const AtomicRMWInst &count) {
  if (fences_buffers(instruction)) {
    return true;
  }
  if (!instruction.mayReadOrWriteMemory() || is_plain_count(instruction)) {
    return false;
  }
  return any_of(instruction.operand_values(), [&](const Value *operand) {
    return operand->getType()->isPointerTy() && may_alias(operand, count.getPointerOperand());
  });
}

/// Whether an instruction that passes `test` can run after `start`.
bool is_followed_by(const Instruction &start, function_ref<bool(const Instruction &)> test) {
  const BasicBlock *own = start.getParent();
  df_iterator_default_set<const BasicBlock *> seen;
  return any_of(make_range(std::next(start.getIterator()), own->end()), test) ||
         any_of(successors(own), [&](const BasicBlock *next) {
           return any_of(depth_first_ext(next, seen),
                         [&](const BasicBlock *block) { return any_of(*block, test); });
         });
}

/// The table gives up its sums in any order, and long after the additions. So nothing may wait for
/// a count, and no memory order may relate one to another. A kernel whose only atomic operation is
/// one addition for each item has nothing to relate: it is as if each item had paused before it.
bool may_reorder_counts(const Function &item) {
  SmallVector<const Instruction *> synchronizing;
  for (const Instruction &instruction : instructions(item)) {
    if (links_threads(instruction) && !is_plain_count(instruction)) {
      return false;
    }
    if (is_plain_count(instruction) ||
        (orders_accesses(instruction) && !is_compiler_fence(instruction))) {
      synchronizing.push_back(&instruction);
    }
  }
  return none_of(synchronizing, [](const Instruction *any) { return orders_accesses(*any); }) ||
         (synchronizing.size() == 1 && !is_followed_by(*synchronizing[0], is_plain_count));
}

StructType *entry_type(IRBuilderBase &builder) {
  return StructType::get(builder.getPtrTy(space::global_memory), builder.getInt32Ty());
}

void flush_entry(IRBuilderBase &builder, Value *entry) {
  Value *sum = builder.CreateLoad(builder.getInt32Ty(),
                                  builder.CreateStructGEP(entry_type(builder), entry, 1));
  build_if(builder, builder.CreateIsNotNull(sum), [&] {
    builder.CreateAtomicRMW(AtomicRMWInst::Add,
                            builder.CreateLoad(builder.getPtrTy(space::global_memory), entry), sum,
                            Align(4), AtomicOrdering::SequentiallyConsistent);
  });
}

Function *find_adder(Function &item) {
  if (Function *existing = item.getParent()->getFunction(adder_name)) {
    return existing;
  }
  IRBuilder<> builder(item.getContext());
  FunctionType *type = FunctionType::get(
      builder.getVoidTy(),
      {builder.getPtrTy(), builder.getPtrTy(space::global_memory), builder.getInt32Ty()}, false);
  Function *adder = create_sibling(item, type, adder_name);
  builder.SetInsertPoint(BasicBlock::Create(item.getContext(), "", adder));
  Value *counter = adder->getArg(1);
  Value *word = builder.CreateLShr(builder.CreatePtrToInt(counter, builder.getInt64Ty()), 2);
  Value *entry = builder.CreateGEP(entry_type(builder), adder->getArg(0),
                                   builder.CreateAnd(word, table_entries - 1));
  Value *sum = builder.CreateStructGEP(entry_type(builder), entry, 1);
  build_choice(
      builder, builder.CreateICmpEQ(builder.CreateLoad(counter->getType(), entry), counter),
      Odds::Likely,
      [&] {
        builder.CreateStore(
            builder.CreateAdd(builder.CreateLoad(builder.getInt32Ty(), sum), adder->getArg(2)),
            sum);
        return nullptr;
      },
      [&] {
        flush_entry(builder, entry);
        builder.CreateStore(counter, entry);
        builder.CreateStore(adder->getArg(2), sum);
        return nullptr;
      });
  builder.CreateRetVoid();
  return adder;
}

} // namespace

void defer_atomic_adds(Function &item, Compilation &compilation) {
  if (!compilation.options.optimize || none_of(instructions(item), is_plain_count) ||
      !may_reorder_counts(item)) {
    return;
  }
  optimize(item, Passes::Structure, compilation);
  const Shapes shapes(item, {.lanes = 2});
  SmallVector<AtomicRMWInst *> counts;
  SmallVector<AtomicRMWInst *> shared;
  for (Instruction &instruction : make_filter_range(instructions(item), is_plain_count)) {
    auto &count = cast<AtomicRMWInst>(instruction);
    if (!is_followed_by(count,
                        [&](const Instruction &any) { return may_observe_count(any, count); })) {
      (shapes.of(count.getPointerOperand()).is_uniform() ? shared : counts).push_back(&count);
    }
  }
  // The vectorizer has a quicker way for a counter that all lanes share. But that could overtake
  // an earlier addition to the same counter, which even relaxed atomics must not.
  const auto is_shared = [&](const Instruction &any) { return is_contained(shared, &any); };
  if (!shared.empty() && any_of(counts, [&](const AtomicRMWInst *count) {
        return is_followed_by(*count, is_shared);
      })) {
    append_range(counts, shared);
  }
  for (AtomicRMWInst *count : counts) {
    IRBuilder<>(count).CreateCall(
        find_adder(item),
        {item.getArg(field::deferred_adds), count->getPointerOperand(), count->getValOperand()});
    count->eraseFromParent();
  }
  fact::defers_adds.set(item, !counts.empty());
}

Value *open_deferred_adds(IRBuilderBase &builder) {
  Type *type = ArrayType::get(entry_type(builder), table_entries);
  AllocaInst *table = add_variable(builder, type);
  builder.CreateMemSet(table, builder.getInt8(0), table->getDataLayout().getTypeAllocSize(type),
                       table->getAlign());
  return table;
}

void flush_deferred_adds(IRBuilderBase &builder, Value *table) {
  build_count(builder, builder.getInt64(table_entries), builder.getInt64(1), [&](Value *index) {
    flush_entry(builder, builder.CreateGEP(entry_type(builder), table, index));
  });
}

void inline_deferred_adds(Module &module) {
  if (Function *adder = module.getFunction(adder_name)) {
    for (User *call : make_early_inc_range(adder->users())) {
      inline_call(*cast<CallInst>(call));
    }
  }
}

} // namespace cpudev::compiler
