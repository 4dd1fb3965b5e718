#include "transforms/deferred_adds.hpp"

#include "analysis/aliasing.hpp"
#include "analysis/memory_order.hpp"
#include "analysis/shapes.hpp"
#include "ir/address_space.hpp"
#include "ir/cloning.hpp"
#include "ir/item.hpp"
#include "ir/prefetch.hpp"
#include "ir/structured_control.hpp"
#include "transforms/inline_calls.hpp"
#include "transforms/optimize.hpp"

#include <llvm/ADT/DepthFirstIterator.h>
#include <llvm/IR/CFG.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>

namespace cpudev::compiler {
using namespace llvm;

namespace {

/// Each holds a counter's address and a sum. A larger table takes every call longer to clear and
/// to flush.
constexpr uint64_t table_entries = 1024;
constexpr StringLiteral adder_prefix = "cpudev.defer.add.i";

bool is_blind_add(const Instruction &instruction) {
  const auto *atomic = dyn_cast<AtomicRMWInst>(&instruction);
  return atomic && atomic->use_empty() &&
         (atomic->getType()->isIntegerTy(32) || atomic->getType()->isIntegerTy(64)) &&
         atomic->getPointerAddressSpace() == space::global_memory &&
         (atomic->getOperation() == AtomicRMWInst::Add ||
          atomic->getOperation() == AtomicRMWInst::Sub);
}

bool is_observer(const Instruction &instruction, ArrayRef<AtomicRMWInst *> adds) {
  if (fences_buffers(instruction)) {
    return true;
  }
  if (!instruction.mayReadOrWriteMemory() || is_blind_add(instruction)) {
    return false;
  }
  return any_of(pointer_operands(instruction), [&](const Value *pointer) {
    return any_of(adds, [&](const AtomicRMWInst *add) {
      return orders_accesses(*add) ? may_be_written_in(pointer, space::global_memory)
                                   : may_alias(pointer, add->getPointerOperand());
    });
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

bool is_inline_assembly(const Instruction &instruction) {
  const auto *call = dyn_cast<CallBase>(&instruction);
  return call && call->isInlineAsm();
}

/// Whether the kernel lets its blind adds take effect late, and in any order.
bool may_reorder_adds(const Function &item) {
  SmallVector<const Instruction *> synchronizing;
  for (const Instruction &instruction : instructions(item)) {
    if ((is_cross_thread_access(instruction) && !is_blind_add(instruction)) ||
        is_inline_assembly(instruction)) {
      return false;
    }
    if (is_blind_add(instruction) ||
        (orders_accesses(instruction) && !is_compiler_fence(instruction))) {
      synchronizing.push_back(&instruction);
    }
  }
  return none_of(synchronizing, [](const Instruction *any) { return orders_accesses(*any); }) ||
         (synchronizing.size() == 1 && !is_followed_by(*synchronizing[0], is_blind_add));
}

StructType *entry_type(IRBuilderBase &builder) {
  return StructType::get(builder.getPtrTy(space::global_memory), builder.getInt64Ty());
}

/// An entry holds a counter's address plus a tag, which is one if the counter has 64 bits.
Value *move_by_tag(IRBuilderBase &builder, Value *address, const Type *counter, int64_t sign) {
  return counter->isIntegerTy(64) ? builder.CreatePtrAdd(address, builder.getInt64(sign)) : address;
}

Value *sum_in(IRBuilderBase &builder, Value *entry) {
  return builder.CreateStructGEP(entry_type(builder), entry, 1);
}

void flush_entry(IRBuilderBase &builder, Value *entry, Type *type) {
  Value *sum = builder.CreateLoad(type, sum_in(builder, entry));
  build_if(builder, builder.CreateIsNotNull(sum), [&] {
    Value *tagged = builder.CreateLoad(builder.getPtrTy(space::global_memory), entry);
    builder.CreateAtomicRMW(AtomicRMWInst::Add, move_by_tag(builder, tagged, type, -1), sum,
                            MaybeAlign(), AtomicOrdering::SequentiallyConsistent);
  });
}

Function *find_adder(Function &item, Type *type) {
  const unsigned bits = type->getIntegerBitWidth();
  const std::string name = (adder_prefix + Twine(bits)).str();
  if (Function *existing = item.getParent()->getFunction(name)) {
    return existing;
  }
  IRBuilder<> builder(item.getContext());
  Function *adder = create_sibling(
      item,
      FunctionType::get(builder.getVoidTy(),
                        {builder.getPtrTy(), builder.getPtrTy(space::global_memory), type}, false),
      name);
  builder.SetInsertPoint(BasicBlock::Create(item.getContext(), "", adder));
  Value *counter = adder->getArg(1);
  Value *word =
      builder.CreateLShr(builder.CreatePtrToInt(counter, builder.getInt64Ty()), Log2_32(bits / 8));
  Value *entry = builder.CreateGEP(entry_type(builder), adder->getArg(0),
                                   builder.CreateAnd(word, table_entries - 1));
  Value *sum = sum_in(builder, entry);
  Value *tagged = move_by_tag(builder, counter, type, 1);
  build_choice(
      builder, builder.CreateICmpEQ(builder.CreateLoad(counter->getType(), entry), tagged),
      Odds::Likely,
      [&] {
        builder.CreateStore(builder.CreateAdd(builder.CreateLoad(type, sum), adder->getArg(2)),
                            sum);
        return nullptr;
      },
      [&] {
        // An atomic operation waits for its cache line alone, where prefetches overlap.
        emit_prefetch(builder, counter);
        flush_entry(builder, entry, type);
        builder.CreateStore(tagged, entry);
        builder.CreateStore(adder->getArg(2), sum);
        return nullptr;
      });
  builder.CreateRetVoid();
  return adder;
}

} // namespace

void defer_atomic_adds(Function &item, Compilation &compilation) {
  if (!compilation.options.optimize || none_of(instructions(item), is_blind_add) ||
      !may_reorder_adds(item)) {
    return;
  }
  optimize(item, Passes::Structure, compilation);
  const Shapes shapes(item, {.lanes = 2});
  SmallVector<AtomicRMWInst *> adds;
  for (Instruction &add : make_filter_range(instructions(item), is_blind_add)) {
    adds.push_back(cast<AtomicRMWInst>(&add));
  }
  // The carry out of a word makes adds of two widths depend on their order.
  if (!all_equal(map_range(adds, [](const AtomicRMWInst *add) { return add->getType(); }))) {
    return;
  }
  DenseSet<const Instruction *> observers;
  for (const Instruction &instruction : instructions(item)) {
    if (is_observer(instruction, adds)) {
      observers.insert(&instruction);
    }
  }
  SmallVector<AtomicRMWInst *> deferred;
  SmallVector<AtomicRMWInst *> uniform;
  for (AtomicRMWInst *add : adds) {
    if (!is_followed_by(*add, [&](const Instruction &any) { return observers.contains(&any); })) {
      (shapes.of(add->getPointerOperand()).is_uniform() ? uniform : deferred).push_back(add);
    }
  }
  // An add that is left to the vectorizer could overtake a deferred one to the same counter.
  const auto is_uniform = [&](const Instruction &any) {
    return is_blind_add(any) && is_contained(uniform, &any);
  };
  if (any_of(deferred,
             [&](const AtomicRMWInst *add) { return is_followed_by(*add, is_uniform); })) {
    append_range(deferred, uniform);
  }
  for (AtomicRMWInst *add : deferred) {
    IRBuilder<> builder(add);
    Value *amount = add->getOperation() == AtomicRMWInst::Sub
                        ? builder.CreateNeg(add->getValOperand())
                        : add->getValOperand();
    builder.CreateCall(find_adder(item, add->getType()),
                       {item.getArg(field::deferred_adds), add->getPointerOperand(), amount});
    add->eraseFromParent();
  }
  fact::defers_adds.set(item, !deferred.empty());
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
    Value *entry = builder.CreateGEP(entry_type(builder), table, index);
    Value *tagged = builder.CreateLoad(builder.getPtrTy(space::global_memory), entry);
    build_choice(
        builder, builder.CreatePtrToInt(tagged, builder.getInt1Ty()), Odds::Even,
        [&] { return flush_entry(builder, entry, builder.getInt64Ty()), nullptr; },
        [&] { return flush_entry(builder, entry, builder.getInt32Ty()), nullptr; });
  });
}

void inline_deferred_adds(Module &module) {
  for (Function &adder : module) {
    if (adder.getName().starts_with(adder_prefix)) {
      for (User *call : make_early_inc_range(adder.users())) {
        inline_call(*cast<CallInst>(call));
      }
    }
  }
}

} // namespace cpudev::compiler
