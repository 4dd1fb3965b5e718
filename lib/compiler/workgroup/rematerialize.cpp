#include "workgroup/rematerialize.hpp"

#include "ir/cloning.hpp"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/Transforms/Utils/Local.h>

namespace cpudev::compiler {
using namespace llvm;

namespace {

constexpr unsigned longest_chain = 24;

bool is_cheap_to_repeat(const Instruction &instruction) {
  return !isa<PHINode, FreezeInst>(instruction) && !instruction.mayReadOrWriteMemory() &&
         isSafeToSpeculativelyExecute(&instruction) &&
         (instruction.getType()->isIntOrPtrTy() || isa<CastInst>(instruction));
}

/// Lists, operands first, what computes `value` from the item's ids and what the group shares.
bool find_chain(Value *value, const Shapes &in_group, SmallSetVector<Instruction *, 8> &chain,
                unsigned depth = 0) {
  auto *instruction = dyn_cast<Instruction>(value);
  if (!instruction || chain.contains(instruction)) {
    return true;
  }
  // A uniform value costs only a slot, so it ends the chain unless it is one step from the
  // parameters.
  const bool is_uniform = in_group.of(instruction).is_uniform();
  if (is_uniform && (!is_cheap_to_repeat(*instruction) ||
                     any_of(instruction->operand_values(), IsaPred<Instruction>))) {
    return depth > 0;
  }
  if (depth > longest_chain || !is_cheap_to_repeat(*instruction) ||
      !all_of(instruction->operand_values(),
              [&](Value *operand) { return find_chain(operand, in_group, chain, depth + 1); })) {
    return false;
  }
  chain.insert(instruction);
  return chain.size() <= longest_chain;
}

void recompute_at_uses(Instruction &value, ArrayRef<Instruction *> chain) {
  MapVector<BasicBlock *, SmallVector<Use *, 2>> by_block;
  for (Use &use : value.uses()) {
    if (BasicBlock *block = block_of_use(use); block != value.getParent()) {
      by_block[block].push_back(&use);
    }
  }
  for (const auto &[block, uses] : by_block) {
    const BasicBlock::iterator place = block->getFirstInsertionPt();
    DenseMap<Value *, Value *> copies;
    for (Instruction *step : chain) {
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

void rematerialize(Function &item, const Barriers &barriers, const Shapes &in_group) {
  // All chains are found first, since the copies that replace operands have no shape.
  DenseMap<Instruction *, SmallVector<Instruction *, 8>> chains;
  for (const auto &[value, crossed] : find_live_values(item, barriers)) {
    SmallSetVector<Instruction *, 8> chain;
    if (find_chain(value, in_group, chain)) {
      chains[value] = chain.takeVector();
    }
  }
  // Users come before their operands, so that a chain's steps still refer to one another.
  for (BasicBlock *block : reverse(in_group.flow().blocks())) {
    for (Instruction &value : reverse(*block)) {
      if (const auto chain = chains.find(&value); chain != chains.end()) {
        recompute_at_uses(value, chain->second);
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
}

} // namespace cpudev::compiler
