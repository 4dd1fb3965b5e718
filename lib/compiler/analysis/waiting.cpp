#include "analysis/waiting.hpp"

#include "analysis/aliasing.hpp"
#include "analysis/memory_order.hpp"
#include "analysis/termination.hpp"
#include "ir/address_space.hpp"
#include "ir/sub_group.hpp"
#include "ir/subroutine.hpp"

#include <llvm/ADT/MapVector.h>
#include <llvm/Analysis/PostDominators.h>
#include <llvm/IR/CycleInfo.h>
#include <llvm/IR/InstIterator.h>

namespace cpudev::compiler {
using namespace llvm;

namespace {

/// The instructions of a loop that depend on the added ones, in the same iteration or a later one.
class Dependents {
public:
  Dependents(const Cycle &loop, const PostDominatorTree &post_dominators)
      : loop_(loop), post_dominators_(post_dominators) {
    for (const BasicBlock *block : loop.blocks()) {
      for (const Instruction &instruction : *block) {
        if (instruction.mayReadFromMemory()) {
          for (const Value *pointer : pointer_operands(instruction)) {
            readers_[object_of(pointer)].push_back(&instruction);
          }
        }
      }
    }
  }

  void exempt(const Instruction &instruction) { found_.insert(&instruction); }

  void add(const Instruction &instruction) {
    if (loop_.contains(instruction.getParent()) && found_.insert(&instruction).second) {
      pending_.push_back(&instruction);
    }
  }

  bool include_an_exit() {
    while (!pending_.empty()) {
      const Instruction &instruction = *pending_.pop_back_val();
      for (const User *user : instruction.users()) {
        add(*cast<Instruction>(user));
      }
      if (instruction.mayWriteToMemory() && !isa<LoadInst>(instruction)) {
        add_readers(instruction);
      }
      if (!instruction.isTerminator() || instruction.getNumSuccessors() < 2) {
        continue;
      }
      if (any_of(successors(&instruction),
                 [&](const BasicBlock *next) { return !loop_.contains(next); })) {
        return true;
      }
      add_controlled(*instruction.getParent());
    }
    return false;
  }

private:
  void add_readers(const Instruction &write) {
    for (const Value *pointer : pointer_operands(write)) {
      const Value *written = object_of(pointer);
      if (!written_.insert(written).second) {
        continue;
      }
      for (auto &[object, readers] : readers_) {
        if (may_alias(written, object)) {
          for_each(std::exchange(readers, {}), [&](const Instruction *reader) { add(*reader); });
        }
      }
    }
  }

  /// Adds the blocks that are control dependent on a branch, and the phis where its paths meet.
  void add_controlled(const BasicBlock &branching) {
    const DomTreeNode *join = post_dominators_[&branching]->getIDom();
    for (const BasicBlock *next : successors(&branching)) {
      for (const DomTreeNode *node = post_dominators_[next]; node != join; node = node->getIDom()) {
        if (controlled_.insert(node).second) {
          for_each(*node->getBlock(), [&](const Instruction &instruction) { add(instruction); });
        }
      }
    }
    if (const BasicBlock *block = join->getBlock()) {
      for_each(block->phis(), [&](const PHINode &phi) { add(phi); });
    }
  }

  const Cycle &loop_;
  const PostDominatorTree &post_dominators_;
  /// By the object that they read.
  MapVector<const Value *, SmallVector<const Instruction *>> readers_;
  DenseSet<const Value *> written_;
  DenseSet<const DomTreeNode *> controlled_;
  DenseSet<const Instruction *> found_;
  SmallVector<const Instruction *> pending_;
};

bool may_be_shared_and_written(const Value *pointer) {
  return may_be_written_in(pointer, space::global_memory) ||
         may_be_written_in(pointer, space::local_memory);
}

SmallVector<const Instruction *> observations_in(const Cycle &loop) {
  const bool has_fence = any_of(
      loop.blocks(), [](const BasicBlock *block) { return any_of(*block, IsaPred<FenceInst>); });
  SmallVector<const Instruction *> observations;
  for (const BasicBlock *block : loop.blocks()) {
    for (const Instruction &instruction : *block) {
      const bool may_poll = has_fence && instruction.mayReadFromMemory() &&
                            (isa<LoadInst>(instruction) || called_subroutine(instruction));
      if (observes_others(instruction) ||
          (may_poll && any_of(pointer_operands(instruction), may_be_shared_and_written))) {
        observations.push_back(&instruction);
      }
    }
  }
  return observations;
}

bool may_wait_in(const Cycle &loop, const DominatorTree &dominators,
                 const PostDominatorTree &post_dominators) {
  const SmallVector<const Instruction *> observations = observations_in(loop);
  if (observations.empty()) {
    return false;
  }
  const Termination termination = find_termination(loop, dominators);
  Dependents dependents(loop, post_dominators);
  for_each(termination.harmless_reads, [&](const Instruction *read) { dependents.exempt(*read); });
  for_each(observations, [&](const Instruction *read) { dependents.add(*read); });
  return !termination.is_lock_free && dependents.include_an_exit();
}

} // namespace

bool may_wait_for_others(Function &function) {
  if (none_of(instructions(function),
              [](const Instruction &any) { return observes_others(any) || isa<FenceInst>(any); })) {
    return false;
  }
  if (any_of(instructions(function), is_communicating_call)) {
    return true;
  }
  // Unlike LoopInfo, this also has the loops that `goto` enters in the middle.
  CycleInfo loops;
  loops.compute(function);
  const DominatorTree dominators(function);
  const PostDominatorTree post_dominators(function);
  return any_of(loops.toplevel_cycles(), [&](const Cycle *outermost) {
    return any_of(depth_first(outermost), [&](const Cycle *loop) {
      return may_wait_in(*loop, dominators, post_dominators);
    });
  });
}

SmallVector<Wait> find_waits(Function &function) {
  CycleInfo loops;
  loops.compute(function);
  const DominatorTree dominators(function);
  const PostDominatorTree post_dominators(function);
  SmallVector<Wait> waits;
  for (BasicBlock &block : function) {
    const Cycle *loop = loops.getCycle(&block);
    if (any_of(block, is_communicating_call)) {
      waits.push_back({&block, false, loop != nullptr});
    } else if (loop && loop->getHeader() == &block &&
               may_wait_in(*loop, dominators, post_dominators)) {
      waits.push_back({&block, has_sub_group_operation(loop->blocks()), true});
    }
  }
  return waits;
}

bool must_run_in_order(Function &region) {
  return (any_of(instructions(region), observes_others) &&
          any_of(instructions(region), signals_others) &&
          any_of(instructions(region), [](const Instruction &any) { return any.isAtomic(); })) ||
         may_wait_for_others(region);
}

} // namespace cpudev::compiler
