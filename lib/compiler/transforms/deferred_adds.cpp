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
#include <llvm/ADT/SetVector.h>
#include <llvm/IR/CFG.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>

namespace cpudev::compiler {
using namespace llvm;

namespace {

/// Each holds a counter's address and a sum. A larger table takes every call longer to clear and
/// to flush.
constexpr uint64_t table_entries = 1024;
/// What a conflict costs, in hits. It takes about twice as long as an atomic add by itself.
constexpr int64_t conflict_cost = 2;
/// The table closes below this balance. A higher one would let a few early conflicts close it; a
/// lower one would let it fill with counters that are not used again.
constexpr int64_t closing_balance = -32;
/// It opens again here, since a long call may move on to counters that suit it.
constexpr int64_t reopening_balance = -(1 << 15);
constexpr StringLiteral adder_prefix = "cpudev.defer.add.";

/// An entry holds a counter's address plus a tag, which is the index here of the counter's type.
constexpr StringLiteral counter_types[] = {"i32", "i64", "f32", "f64"};
using CounterTags = SmallSetVector<unsigned, std::size(counter_types)>;

unsigned tag_of(const Type *counter) {
  return (counter->isIntegerTy() ? 0 : 2) + (counter->getScalarSizeInBits() == 64 ? 1 : 0);
}

Type *counter_type(IRBuilderBase &builder, unsigned tag) {
  Type *types[] = {builder.getInt32Ty(), builder.getInt64Ty(), builder.getFloatTy(),
                   builder.getDoubleTy()};
  return types[tag];
}

bool is_atomic_subtraction(const AtomicRMWInst &atomic) {
  return is_contained({AtomicRMWInst::Sub, AtomicRMWInst::FSub}, atomic.getOperation());
}

bool is_blind_add(const Instruction &instruction) {
  const auto *atomic = dyn_cast<AtomicRMWInst>(&instruction);
  return atomic && atomic->use_empty() &&
         is_contained({32U, 64U}, atomic->getType()->getScalarSizeInBits()) &&
         atomic->getPointerAddressSpace() == space::global_memory &&
         (is_contained({AtomicRMWInst::Add, AtomicRMWInst::FAdd}, atomic->getOperation()) ||
          is_atomic_subtraction(*atomic));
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

/// The entries, and the balance.
StructType *table_type(IRBuilderBase &builder) {
  return StructType::get(ArrayType::get(entry_type(builder), table_entries), builder.getInt64Ty());
}

Value *move_by_tag(IRBuilderBase &builder, Value *address, const Type *counter, int64_t sign) {
  const unsigned tag = tag_of(counter);
  return tag != 0 ? builder.CreatePtrAdd(address, builder.getInt64(sign * tag)) : address;
}

Value *sum_in(IRBuilderBase &builder, Value *entry) {
  return builder.CreateStructGEP(entry_type(builder), entry, 1);
}

Value *tagged_address_in(IRBuilderBase &builder, Value *entry) {
  return builder.CreateLoad(builder.getPtrTy(space::global_memory), entry);
}

void add_atomically(IRBuilderBase &builder, Value *counter, Value *amount) {
  builder.CreateAtomicRMW(amount->getType()->isIntegerTy() ? AtomicRMWInst::Add
                                                           : AtomicRMWInst::FAdd,
                          counter, amount, MaybeAlign(), AtomicOrdering::SequentiallyConsistent);
}

void flush_counter(IRBuilderBase &builder, Value *entry, Type *type) {
  Value *sum = builder.CreateLoad(type, sum_in(builder, entry));
  // A floating-point zero can change the sign of a counter.
  Value *content = type->isIntegerTy() ? sum : tagged_address_in(builder, entry);
  build_if(builder, builder.CreateIsNotNull(content), [&] {
    add_atomically(builder, move_by_tag(builder, tagged_address_in(builder, entry), type, -1), sum);
  });
}

/// The entry is empty, or has one of `tags`.
void flush_entry(IRBuilderBase &builder, Value *entry, ArrayRef<unsigned> tags) {
  const auto flush_first = [&] {
    return flush_counter(builder, entry, counter_type(builder, tags.front())), nullptr;
  };
  if (tags.size() == 1) {
    flush_first();
    return;
  }
  Value *tag = builder.CreatePtrToInt(tagged_address_in(builder, entry), builder.getIntNTy(2));
  build_choice(builder, builder.CreateICmpEQ(tag, builder.getIntN(2, tags.front())), Odds::Even,
               flush_first,
               [&] { return flush_entry(builder, entry, tags.drop_front()), nullptr; });
}

void build_add(IRBuilderBase &builder, Value *table, Value *counter, Value *amount,
               ArrayRef<unsigned> tags) {
  Type *type = amount->getType();
  Value *word = builder.CreateLShr(builder.CreatePtrToInt(counter, builder.getInt64Ty()),
                                   Log2_32(type->getScalarSizeInBits() / 8));
  Value *entry =
      builder.CreateGEP(entry_type(builder), table, builder.CreateAnd(word, table_entries - 1));
  Value *sum = sum_in(builder, entry);
  Value *tagged = move_by_tag(builder, counter, type, 1);
  Value *held = tagged_address_in(builder, entry);
  Value *account = builder.CreateStructGEP(table_type(builder), table, 1);
  const auto balance = [&] { return builder.CreateLoad(builder.getInt64Ty(), account); };
  const auto is_at_least = [&](Value *value, int64_t least) {
    return builder.CreateICmpSGE(value, builder.getInt64(least));
  };

  const auto hit = [&] {
    const auto add = type->isIntegerTy() ? Instruction::Add : Instruction::FAdd;
    builder.CreateStore(builder.CreateBinOp(add, builder.CreateLoad(type, sum), amount), sum);
    builder.CreateStore(builder.CreateAdd(balance(), builder.getInt64(1)), account);
    return nullptr;
  };
  const auto take_entry = [&] {
    build_if(builder, builder.CreateIsNotNull(held), [&] {
      flush_entry(builder, entry, tags);
      builder.CreateStore(builder.CreateSub(balance(), builder.getInt64(conflict_cost)), account);
    });
    builder.CreateStore(tagged, entry);
    builder.CreateStore(amount, sum);
    return nullptr;
  };
  const auto bypass = [&] {
    Value *lower = builder.CreateSub(balance(), builder.getInt64(conflict_cost));
    builder.CreateStore(
        builder.CreateSelect(is_at_least(lower, reopening_balance), lower, builder.getInt64(0)),
        account);
    add_atomically(builder, counter, amount);
    return nullptr;
  };
  build_choice(builder, builder.CreateICmpEQ(held, tagged), Odds::Likely, hit, [&] {
    // An atomic operation waits for its cache line alone, where prefetches overlap.
    emit_prefetch(builder, counter);
    return build_choice(builder, is_at_least(balance(), closing_balance), Odds::Even, take_entry,
                        bypass);
  });
}

/// `tags` are those of all the kernel's counters. The name lists them, with that of `type` first.
Function *find_adder(Function &item, Type *type, const CounterTags &tags) {
  std::string name = (adder_prefix + counter_types[tag_of(type)]).str();
  for (const unsigned tag : tags) {
    name += tag != tag_of(type) ? ("." + counter_types[tag]).str() : "";
  }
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
  build_add(builder, adder->getArg(0), adder->getArg(1), adder->getArg(2), tags.getArrayRef());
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
  CounterTags tags;
  for (Instruction &add : make_filter_range(instructions(item), is_blind_add)) {
    adds.push_back(cast<AtomicRMWInst>(&add));
    tags.insert(tag_of(add.getType()));
  }
  // The carry out of a word makes integer adds of two widths depend on their order.
  if (tags.contains(0) && tags.contains(1)) {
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
    Value *amount = add->getValOperand();
    if (is_atomic_subtraction(*add)) {
      amount =
          add->getType()->isIntegerTy() ? builder.CreateNeg(amount) : builder.CreateFNeg(amount);
    }
    builder.CreateCall(find_adder(item, add->getType(), tags),
                       {item.getArg(field::deferred_adds), add->getPointerOperand(), amount});
    add->eraseFromParent();
  }
  fact::defers_adds.set(item, !deferred.empty());
}

Value *open_deferred_adds(IRBuilderBase &builder) {
  Type *type = table_type(builder);
  AllocaInst *table = add_variable(builder, type);
  builder.CreateMemSet(table, builder.getInt8(0), table->getDataLayout().getTypeAllocSize(type),
                       table->getAlign());
  return table;
}

void flush_deferred_adds(IRBuilderBase &builder, Value *table) {
  CounterTags tags;
  for (const Function &adder : *builder.GetInsertBlock()->getModule()) {
    if (StringRef name = adder.getName(); name.consume_front(adder_prefix)) {
      tags.insert(find(counter_types, name.split('.').first) - counter_types);
    }
  }
  build_count(builder, builder.getInt64(table_entries), builder.getInt64(1), [&](Value *index) {
    flush_entry(builder, builder.CreateGEP(entry_type(builder), table, index), tags.getArrayRef());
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
