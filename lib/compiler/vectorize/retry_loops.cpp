#include "vectorize/retry_loops.hpp"

#include "analysis/memory_order.hpp"
#include "analysis/termination.hpp"
#include "ir/address_space.hpp"
#include "ir/facts.hpp"
#include "ir/structured_control.hpp"
#include "ir/sub_group.hpp"
#include "transforms/inline_calls.hpp"
#include "transforms/optimize.hpp"
#include "vectorize/lane_by_lane.hpp"

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/CodeExtractor.h>
#include <llvm/Transforms/Utils/LowerAtomic.h>

#include <cassert>

namespace cpudev::compiler {
using namespace llvm;

namespace {

constexpr fact::Flag retry_function{"cpudev.retry"};
/// Of a self-contained retry: the number of the parameter that points to its word, plus one.
constexpr fact::Number word_parameter{"cpudev.retry-word"};

bool is_exchange(const Instruction &instruction) {
  return isa<AtomicCmpXchgInst, AtomicRMWInst>(instruction) && signals_others(instruction);
}

Type *exchanged_type(const Instruction &exchange) { return exchange.getOperand(1)->getType(); }

/// Gives the loop a block before it that has only the last load of `word`, and what depends on
/// that.
BasicBlock *split_first_read(BasicBlock &before, const Value *word) {
  BasicBlock *start = SplitBlock(&before, before.getTerminator());
  const auto last = find_if(reverse(before), [&](const Instruction &any) {
    return any.mayWriteToMemory() || (isa<LoadInst>(any) && any.getOperand(0) == word);
  });
  if (last == before.rend() || !isa<LoadInst>(*last) || last->getOperand(0) != word) {
    return start;
  }
  SmallSetVector<Instruction *, 8> moved;
  for (Instruction &next : make_range(last->getIterator(), before.end())) {
    if (moved.empty() || any_of(next.operand_values(), [&](Value *operand) {
          return moved.contains(dyn_cast<Instruction>(operand));
        })) {
      moved.insert(&next);
    }
  }
  for (Instruction *instruction : moved) {
    instruction->moveBefore(start->getTerminator());
  }
  return start;
}

bool is_self_contained(ArrayRef<BasicBlock *> blocks, const Instruction &exchange) {
  const DataLayout &layout = exchange.getDataLayout();
  const auto is_on_word = [&](const Instruction &access) {
    if (!isa<LoadInst>(access) && !is_exchange(access)) {
      return false;
    }
    Type *type = isa<LoadInst>(access) ? access.getType() : exchanged_type(access);
    return access.getOperand(0) == exchange.getOperand(0) &&
           layout.getTypeStoreSize(type) == layout.getTypeStoreSize(exchanged_type(exchange));
  };
  return all_of(blocks, [&](const BasicBlock *block) {
    return all_of(*block, [&](const Instruction &any) {
      return !any.mayReadOrWriteMemory() || is_on_word(any);
    });
  });
}

/// The blocks of a retry that no other loop lies in, or none. The first has its entry.
SmallVector<BasicBlock *> find_retry(Function &function) {
  CycleInfo loops;
  loops.compute(function);
  const DominatorTree dominators(function);
  for (const Cycle *outermost : loops.toplevel_cycles()) {
    for (const Cycle *loop : depth_first(outermost)) {
      if (loop->getNumChildren() == 0 && find_termination(*loop, dominators).is_lock_free &&
          !has_sub_group_operation(loop->blocks())) {
        SmallVector<BasicBlock *> blocks{loop->getCyclePreheader()};
        append_range(blocks, loop->blocks());
        return blocks;
      }
    }
  }
  return {};
}

Function *outline(SmallVector<BasicBlock *> blocks) {
  Instruction *exchange = nullptr;
  for (BasicBlock *block : drop_begin(blocks)) {
    for (Instruction &any : make_filter_range(*block, is_exchange)) {
      exchange = &any;
    }
  }
  assert(exchange && "a lock-free loop has an exchange");
  blocks[0] = split_first_read(*blocks[0], exchange->getOperand(0));
  const bool self_contained = is_self_contained(blocks, *exchange);
  Function *retry = outline_for_single_lanes(blocks);
  if (const auto *word = dyn_cast<Argument>(exchange->getOperand(0));
      retry && word && self_contained) {
    word_parameter.set(*retry, word->getArgNo() + 1);
  }
  return retry;
}

void make_plain(Instruction &access) {
  if (auto *load = dyn_cast<LoadInst>(&access)) {
    load->setAtomic(AtomicOrdering::NotAtomic);
    load->setVolatile(false);
  } else if (auto *update = dyn_cast<AtomicRMWInst>(&access)) {
    lowerAtomicRMWInst(update);
  } else {
    lowerAtomicCmpXchgInst(cast<AtomicCmpXchgInst>(&access));
  }
}

SmallVector<Instruction *> accesses_through(Value &pointer) {
  SmallVector<Instruction *> accesses;
  for (User *user : pointer.users()) {
    if (cast<Instruction>(user)->mayReadOrWriteMemory()) {
      accesses.push_back(cast<Instruction>(user));
    }
  }
  return accesses;
}

/// Returns the copy of the call, which is still to be inlined.
CallInst &call_for_each_lane(LaneValues &values, CallInst &call, Value *mask) {
  Value *results = run_lane_by_lane(values, call, mask);
  values.define(&call).vector = results;
  return *cast<CallInst>(
      *find_if(call.getCalledFunction()->users(), [&](const User *user) { return user != &call; }));
}

void update_in_turn(LaneValues &values, CallInst &call, Argument &word, Value *mask) {
  LaneBuilder &builder = values.builder();
  const SmallVector<Instruction *> accesses = accesses_through(word);
  Type *type = builder.getIntNTy(
      exchanged_type(**find_if(accesses, IsaPred<AtomicCmpXchgInst, AtomicRMWInst>))
          ->getPrimitiveSizeInBits());
  const bool is_ordered =
      any_of(accesses, [](const Instruction *access) { return orders_accesses(*access); });
  const AtomicOrdering order =
      is_ordered ? AtomicOrdering::SequentiallyConsistent : AtomicOrdering::Monotonic;
  Value *address = values.base(call.getArgOperand(word.getArgNo()));
  AllocaInst *copy = add_variable(builder, type);
  AllocaInst *exchanges = add_variable(builder, builder.getInt1Ty());
  // It stands for the word in the inlined loop, until that is made to use the copy.
  auto *stand_in = cast<Instruction>(builder.CreateFreeze(address));
  CallInst *each_lane = nullptr;
  build_repeat(builder, [&] {
    LoadInst *seen = builder.CreateLoad(type, address);
    seen->setAtomic(order);
    builder.CreateStore(seen, copy);
    builder.CreateStore(builder.getFalse(), exchanges);
    each_lane = &call_for_each_lane(values, call, mask);
    return build_choice(
        builder, read(builder, exchanges), Odds::Even,
        [&] {
          return builder.CreateNot(builder.CreateExtractValue(
              builder.CreateAtomicCmpXchg(address, seen, read(builder, copy), {}, order, order),
              1));
        },
        [&] { return builder.getFalse(); });
  });
  each_lane->setArgOperand(word.getArgNo(), stand_in);
  inline_call(*each_lane);
  for (Instruction *access : accesses_through(*stand_in)) {
    if (!isa<LoadInst>(access)) {
      IRBuilder<>(access).CreateStore(builder.getTrue(), exchanges);
    }
    access->setOperand(0, copy);
    access->dropUnknownNonDebugMetadata();
    make_plain(*access);
  }
}

Argument *word_of(Function &retry) {
  const uint64_t number = word_parameter.of(retry);
  return number == 0 ? nullptr : retry.getArg(number - 1);
}

} // namespace

Function *outline_for_single_lanes(ArrayRef<BasicBlock *> blocks) {
  Function *outlined =
      CodeExtractor(blocks).extractCodeRegion(CodeExtractorAnalysisCache(*blocks[0]->getParent()));
  if (!outlined) {
    return nullptr;
  }
  clear_stage(*outlined);
  retry_function.set(*outlined);
  // These are of the variables for its results. The vectorizer would run them lane by lane.
  for (Instruction &any :
       make_early_inc_range(*cast<CallInst>(outlined->user_back())->getParent())) {
    if (any.isLifetimeStartOrEnd()) {
      any.eraseFromParent();
    }
  }
  return outlined;
}

SmallVector<Function *> outline_retries(Function &function, Compilation &compilation) {
  SmallVector<Function *> retries;
  if (none_of(instructions(function), is_exchange)) {
    return retries;
  }
  for (auto blocks = find_retry(function); !blocks.empty(); blocks = find_retry(function)) {
    Function *retry = outline(blocks);
    optimize(function, Passes::Structure, compilation);
    if (!retry) {
      break;
    }
    retries.push_back(retry);
    if (Argument *word = word_of(*retry); word && is_local_pointer(*word)) {
      for (Instruction *access : accesses_through(*word)) {
        make_plain(*access);
      }
    }
  }
  return retries;
}

bool is_retry(const Instruction &instruction) {
  const auto *call = dyn_cast<CallInst>(&instruction);
  return call && call->getCalledFunction() && retry_function.of(*call->getCalledFunction());
}

bool is_scattered_retry(const Instruction &instruction, const Shapes &shapes) {
  if (!is_retry(instruction)) {
    return false;
  }
  const auto &call = cast<CallInst>(instruction);
  const Argument *word = word_of(*call.getCalledFunction());
  return !word ||
         !(is_local_pointer(*word) || shapes.of(call.getArgOperand(word->getArgNo())).is_uniform());
}

void widen_retry(LaneValues &values, CallInst &call, Value *mask) {
  Argument *word = word_of(*call.getCalledFunction());
  if (word && !is_local_pointer(*word) &&
      values.shape(call.getArgOperand(word->getArgNo())).is_uniform()) {
    update_in_turn(values, call, *word, mask);
  } else {
    inline_call(call_for_each_lane(values, call, mask));
  }
}

} // namespace cpudev::compiler
