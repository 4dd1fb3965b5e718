#include "workgroup/barrier_liveness.hpp"

#include "ir/cloning.hpp"
#include "ir/intrinsics.hpp"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Local.h>

namespace cpudev::compiler {
using namespace llvm;

namespace {

constexpr unsigned most_recomputed_instructions = 24;

/// Where the value must be available for `use`.
Instruction *place_of(const Use &use) {
  auto *user = cast<Instruction>(use.getUser());
  const auto *phi = dyn_cast<PHINode>(user);
  return phi ? phi->getIncomingBlock(use)->getTerminator() : user;
}

SmallVector<BasicBlock *, 2> barriers_crossed(Instruction &value, const Barriers &barriers) {
  SmallVector<BasicBlock *> pending;
  for (const Use &use : value.uses()) {
    pending.push_back(place_of(use)->getParent());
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

BarrierLiveness list_liveness(Function &item, const Barriers &barriers) {
  BarrierLiveness liveness;
  for (Instruction &value : instructions(item)) {
    if (auto crossed = barriers_crossed(value, barriers); !crossed.empty()) {
      liveness[&value] = std::move(crossed);
    }
  }
  return liveness;
}

bool is_cheap_to_repeat(const Instruction &instruction) {
  return !isa<PHINode, FreezeInst>(instruction) && !instruction.mayReadOrWriteMemory() &&
         isSafeToSpeculativelyExecute(&instruction) &&
         (instruction.getType()->isIntOrPtrTy() || isa<CastInst>(instruction));
}

/// Lists, operands first, what computes `value` from the item's ids and what the group shares.
bool find_recipe(Value *value, const Shapes &in_group, SmallSetVector<Instruction *, 8> &recipe,
                 unsigned depth = 0) {
  auto *instruction = dyn_cast<Instruction>(value);
  if (!instruction || recipe.contains(instruction)) {
    return true;
  }
  // The group keeps such a value once, so it ends the recipe unless it is nearly free.
  const bool shared = in_group.of(instruction).is_uniform();
  if (shared && (!is_cheap_to_repeat(*instruction) ||
                 any_of(instruction->operand_values(), IsaPred<Instruction>))) {
    return depth > 0;
  }
  if (depth > most_recomputed_instructions || !is_cheap_to_repeat(*instruction) ||
      !all_of(instruction->operand_values(),
              [&](Value *operand) { return find_recipe(operand, in_group, recipe, depth + 1); })) {
    return false;
  }
  recipe.insert(instruction);
  return recipe.size() <= most_recomputed_instructions;
}

void recompute_at_uses(Instruction &value, ArrayRef<Instruction *> recipe) {
  MapVector<BasicBlock *, SmallVector<Use *, 2>> by_block;
  for (Use &use : value.uses()) {
    if (BasicBlock *block = place_of(use)->getParent(); block != value.getParent()) {
      by_block[block].push_back(&use);
    }
  }
  for (const auto &[block, uses] : by_block) {
    const BasicBlock::iterator place = block->getFirstInsertionPt();
    SmallDenseMap<Value *, Value *> copies;
    for (Instruction *step : recipe) {
      Instruction *copy = copy_with_operands(*step, [&](Use &operand) {
        Value *earlier = copies.lookup(operand);
        return earlier ? earlier : operand.get();
      });
      copy->insertBefore(*block, place);
      copies[step] = copy;
    }
    for (Use *use : uses) {
      use->set(copies[&value]);
    }
  }
}

} // namespace

Barriers isolate_barriers(Function &item) {
  Barriers barriers;
  for (Instruction *call :
       to_vector(make_pointer_range(make_filter_range(instructions(item), is_barrier)))) {
    barriers.insert(SplitBlock(call->getParent(), call));
    SplitBlock(call->getParent(), call->getNextNode());
  }
  return barriers;
}

BarrierLiveness find_live_values(Function &item, const Barriers &barriers, const Shapes &in_group) {
  // All recipes first: the copies that replace operands have no shape.
  DenseMap<Instruction *, SmallVector<Instruction *, 8>> recipes;
  for (const auto &[value, crossed] : list_liveness(item, barriers)) {
    SmallSetVector<Instruction *, 8> recipe;
    if (find_recipe(value, in_group, recipe)) {
      recipes[value] = recipe.takeVector();
    }
  }
  // Users before their operands, so that a recipe's steps still refer to one another.
  for (BasicBlock *block : reverse(in_group.flow().blocks())) {
    for (Instruction &value : reverse(*block)) {
      if (const auto recipe = recipes.find(&value); recipe != recipes.end()) {
        recompute_at_uses(value, recipe->second);
      }
    }
  }
  for (BasicBlock *block : reverse(in_group.flow().blocks())) {
    for (Instruction &value : make_early_inc_range(reverse(*block))) {
      if (isInstructionTriviallyDead(&value)) {
        value.eraseFromParent();
      }
    }
  }
  return list_liveness(item, barriers);
}

} // namespace cpudev::compiler
