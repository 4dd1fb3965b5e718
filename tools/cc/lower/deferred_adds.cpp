#include "deferred_adds.hpp"

#include "address_space.hpp"
#include "control.hpp"
#include "copies.hpp"
#include "inlining.hpp"
#include "item.hpp"
#include "shapes.hpp"

#include <llvm/ADT/DepthFirstIterator.h>
#include <llvm/IR/CFG.h>
#include <llvm/IR/InstIterator.h>

namespace cpudev::cc {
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

/// Whether it may touch a counter in a buffer, or tell other work-items that one is ready.
bool may_observe_count(const Instruction &instruction) {
  if (!instruction.mayReadOrWriteMemory() || is_plain_count(instruction) ||
      is_barrier(instruction)) {
    return false;
  }
  const auto is_pointer = [](const Value *operand) { return operand->getType()->isPointerTy(); };
  const auto is_global = [&](const Value *operand) {
    return is_pointer(operand) &&
           operand->getType()->getPointerAddressSpace() == space::global_memory;
  };
  return isa<FenceInst>(instruction) || any_of(instruction.operand_values(), is_global);
}

bool is_observed(Instruction &count) {
  BasicBlock *start = count.getParent();
  df_iterator_default_set<BasicBlock *> seen;
  return any_of(make_range(count.getIterator(), start->end()), may_observe_count) ||
         any_of(successors(start), [&](BasicBlock *next) {
           return any_of(depth_first_ext(next, seen),
                         [](const BasicBlock *block) { return any_of(*block, may_observe_count); });
         });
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

bool defer_atomic_adds(Function &item, Optimizer &optimizer) {
  // Another work-item might wait for a count that this thread holds back.
  const auto may_wait = [](const Instruction &instruction) {
    return (instruction.isAtomic() || instruction.isVolatile()) && may_observe_count(instruction);
  };
  if (none_of(instructions(item), is_plain_count) || any_of(instructions(item), may_wait)) {
    return false;
  }
  optimizer.run(item, Pipeline::Structure);
  const Shapes shapes(item, {.lanes = 2});
  SmallVector<AtomicRMWInst *> counts;
  for (Instruction &instruction : make_filter_range(instructions(item), is_plain_count)) {
    auto &count = cast<AtomicRMWInst>(instruction);
    // The vectorizer has a quicker way for a counter that all lanes share.
    if (!shapes.of(count.getPointerOperand()).is_uniform() && !is_observed(count)) {
      counts.push_back(&count);
    }
  }
  for (AtomicRMWInst *count : counts) {
    IRBuilder<>(count).CreateCall(
        find_adder(item),
        {item.getArg(field::deferred_adds), count->getPointerOperand(), count->getValOperand()});
    count->eraseFromParent();
  }
  return !counts.empty();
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

} // namespace cpudev::cc
