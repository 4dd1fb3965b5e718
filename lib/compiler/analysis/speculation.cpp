#include "analysis/speculation.hpp"

#include "analysis/memory_order.hpp"
#include "ir/item.hpp"

#include <llvm/IR/CFG.h>

namespace cpudev::compiler {
using namespace llvm;

namespace {

/// Whether `value` comes from the local id and constants. A test of it diverges in most groups.
bool is_local_id(const Value *value) {
  const auto *instruction = dyn_cast<Instruction>(value);
  if (!instruction) {
    return isa<Argument>(value) && cast<Argument>(value)->getArgNo() == field::local_id;
  }
  const bool by_constant =
      isa<BinaryOperator>(instruction) && isa<Constant>(instruction->getOperand(1));
  return (by_constant || isa<CastInst>(instruction)) && is_local_id(instruction->getOperand(0));
}

bool decides_exit(const Instruction &condition, const Loop &loop) {
  return any_of(condition.users(), [&](const User *user) {
    const auto *next = cast<Instruction>(user);
    if (isa<BranchInst>(next)) {
      return loop.contains(next) && loop.isLoopExiting(next->getParent());
    }
    return !isa<PHINode>(next) && next->getType()->isIntegerTy(1) && decides_exit(*next, loop);
  });
}

bool has_effects(const BasicBlock *block) { return any_of(*block, has_outward_effect); }

/// Adds the blocks that can run after one of `starts`.
void add_reachable(SmallVector<const BasicBlock *> starts, DenseSet<const BasicBlock *> &reached) {
  while (!starts.empty()) {
    for (const BasicBlock *next : successors(starts.pop_back_val())) {
      if (reached.insert(next).second) {
        starts.push_back(next);
      }
    }
  }
}

} // namespace

Speculation::Speculation(const Flow &flow) {
  SmallVector<const Value *> pending;
  SmallVector<const BasicBlock *> headers;
  for (const BasicBlock *block : flow.blocks()) {
    for (const Instruction &instruction : *block) {
      if (const Value *address = getLoadStorePointerOperand(&instruction)) {
        pending.push_back(address);
      }
    }
    const auto *branch = dyn_cast<BranchInst>(block->getTerminator());
    if (branch && branch->isConditional()) {
      pending.push_back(branch->getCondition());
    }
    if (flow.loops().isLoopHeader(block)) {
      headers.push_back(block);
    }
  }
  while (!pending.empty()) {
    const auto *instruction = dyn_cast<Instruction>(pending.pop_back_val());
    if (instruction && instruction->getType()->isIntOrPtrTy() &&
        address_and_branch_inputs_.insert(instruction).second) {
      append_range(pending, instruction->operand_values());
    }
  }
  add_reachable(headers, after_loop_);
}

void Speculation::update(const Flow &flow) {
  DenseSet<const BasicBlock *> after_effects;
  add_reachable(to_vector_of<const BasicBlock *>(make_filter_range(flow.blocks(), has_effects)),
                after_effects);
  before_effects_.clear();
  bool any_effects = false;
  for (const BasicBlock *block : flow.blocks()) {
    // Lanes that do not come to this block may have had effects in any that ran before it.
    if (!after_effects.contains(block) && (flow.block_node(block).has_all_lanes || !any_effects)) {
      for (const Instruction &instruction : *block) {
        if (has_outward_effect(instruction)) {
          break;
        }
        before_effects_.insert(&instruction);
      }
    }
    any_effects |= has_effects(block);
  }
}

bool Speculation::suits(const Flow &flow, const Instruction &instruction,
                        const Derivation &derived) const {
  if (derived.shape.conditional || !before_effects_.contains(&instruction) ||
      !address_and_branch_inputs_.contains(&instruction)) {
    return false;
  }
  if (!isa<ICmpInst>(instruction)) {
    return true;
  }
  if (is_local_id(instruction.getOperand(derived.operand))) {
    return false;
  }
  // Bailing out must be rare or early. `x + dx < width` fails only at an edge, but `j != i` and
  // `j < i` fail in some iteration for every vector.
  const Loop *loop = flow.loops().getLoopFor(instruction.getParent());
  if (!loop) {
    return !after_loop_.contains(instruction.getParent());
  }
  return loop->getOutermostLoop()->isLoopInvariant(instruction.getOperand(1 - derived.operand)) &&
         !decides_exit(instruction, *loop);
}

} // namespace cpudev::compiler
