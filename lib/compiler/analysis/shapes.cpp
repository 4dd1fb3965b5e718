#include "analysis/shapes.hpp"

#include "analysis/memory_order.hpp"
#include "analysis/private_memory.hpp"
#include "ir/item.hpp"

#include <llvm/IR/CFG.h>
#include <llvm/IR/IntrinsicInst.h>

#include <cassert>

namespace cpudev::compiler {
using namespace llvm;

namespace {

/// Whether `value` is the local id, give or take constants. Tests of that split most groups.
bool is_place_in_group(const Value *value) {
  const auto *instruction = dyn_cast<Instruction>(value);
  if (!instruction) {
    return isa<Argument>(value) && cast<Argument>(value)->getArgNo() == field::local_id;
  }
  const bool by_constant =
      isa<BinaryOperator>(instruction) && isa<Constant>(instruction->getOperand(1));
  return (by_constant || isa<CastInst>(instruction)) &&
         is_place_in_group(instruction->getOperand(0));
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

MDNode *stride_hint(LLVMContext &context, int64_t stride) {
  return MDNode::get(
      context, ConstantAsMetadata::get(ConstantInt::getSigned(Type::getInt64Ty(context), stride)));
}

Shapes::Shapes(Function &function, Across across) : across_(across), flow_(function) {
  if (across.in_turns) {
    changing_reads_ = reads_after_observations(function);
  }
  if (across.speculate) {
    find_steering_values();
  }
  // From the hope that nothing diverges, down to what is so.
  do {
    flow_.find_divergence([this](const BranchInst &branch) {
      const Shape shape = of(branch.getCondition());
      return shape.kind != Shape::Kind::Unknown && !shape.is_uniform();
    });
    if (across.speculate) {
      find_open_instructions();
    }
  } while (update());
}

Shape Shapes::of(const Value *value) const {
  if (const auto *instruction = dyn_cast<Instruction>(value)) {
    const auto found = derivations_.find(instruction);
    return found == derivations_.end() ? Shape{} : found->second.shape;
  }
  const auto *parameter = dyn_cast<Argument>(value);
  return parameter ? of_parameter(*parameter) : Shape::uniform();
}

Shape Shapes::of_parameter(const Argument &parameter) const {
  const unsigned index = parameter.getArgNo();
  if (index >= field::group_id && index != field::item_index) {
    return Shape::uniform();
  }
  if (across_.lanes == 0) {
    return Shape::varying();
  }
  // The entry never forms a vector whose ids pass a multiple of 2^31.
  return index == field::item_index || index % axes == 0 ? Shape::unwrapped(1) : Shape::uniform();
}

const Derivation &Shapes::derivation(const Instruction &instruction) const {
  const auto found = derivations_.find(&instruction);
  assert(found != derivations_.end() && "the function has changed since it was analysed");
  return found->second;
}

bool Shapes::speculates_on(const Instruction &instruction) const {
  const Derivation &derived = derivation(instruction);
  return derived.check != Check::None && derived.shape.is_exact();
}

Derivation Shapes::derive_phi(const PHINode &phi) const {
  const BasicBlock *block = phi.getParent();
  if (!flow_.loops().isLoopHeader(block) && flow_.block_node(block).mixes) {
    return {};
  }
  Shape shape = of(&phi);
  for (const Value *incoming : phi.incoming_values()) {
    if (!isa<UndefValue>(incoming)) {
      shape = join(shape, of(incoming));
    }
  }
  return {shape.kind == Shape::Kind::Unknown ? Shape::uniform() : shape};
}

Derivation Shapes::derive_any(const Instruction &instruction) const {
  if (const auto *phi = dyn_cast<PHINode>(&instruction)) {
    return derive_phi(*phi);
  }
  if (const MDNode *hint = instruction.getMetadata(stride_metadata); hint && across_.lanes != 0) {
    const int64_t stride = mdconst::extract<ConstantInt>(hint->getOperand(0))->getSExtValue();
    return {stride == 0 ? Shape::uniform() : Shape::strided(stride)};
  }
  if (const auto *variable = dyn_cast<AllocaInst>(&instruction)) {
    const auto stride = static_cast<int64_t>(private_stride(*variable));
    return {across_.lanes == 0 ? Shape::varying() : Shape::strided(stride)};
  }
  if (instruction.mayWriteToMemory() || instruction.isTerminator() ||
      changing_reads_.contains(&instruction)) {
    return {};
  }
  if (instruction.mayReadFromMemory()) {
    const bool alike = all_of(instruction.operand_values(),
                              [this](const Value *operand) { return of(operand).is_uniform(); });
    return {alike ? Shape::uniform() : Shape::varying()};
  }
  Derivation derived = derive(
      instruction, [this](const Value *value) { return of(value); }, std::max(across_.lanes, 2U));
  if (derived.check != Check::None && !is_worth_speculating(instruction, derived)) {
    derived.shape.conditional = true;
  }
  return derived;
}

bool Shapes::update() {
  bool changed = false;
  for (const BasicBlock *block : flow_.blocks()) {
    for (const Instruction &instruction : *block) {
      Derivation derived = derive_any(instruction);
      // Never upwards, so that this ends.
      const Shape before = of(&instruction);
      derived.shape = join(before, derived.shape);
      if (!derived.shape.is_strided()) {
        derived = {};
      }
      changed |= derived.shape != before;
      derivations_[&instruction] = derived;
    }
  }
  return changed;
}

void Shapes::find_steering_values() {
  SmallVector<const Value *> pending;
  SmallVector<const BasicBlock *> headers;
  for (const BasicBlock *block : flow_.blocks()) {
    for (const Instruction &instruction : *block) {
      if (const Value *address = getLoadStorePointerOperand(&instruction)) {
        pending.push_back(address);
      }
    }
    const auto *branch = dyn_cast<BranchInst>(block->getTerminator());
    if (branch && branch->isConditional()) {
      pending.push_back(branch->getCondition());
    }
    if (flow_.loops().isLoopHeader(block)) {
      headers.push_back(block);
    }
  }
  while (!pending.empty()) {
    const auto *instruction = dyn_cast<Instruction>(pending.pop_back_val());
    if (instruction && instruction->getType()->isIntOrPtrTy() &&
        steering_.insert(instruction).second) {
      append_range(pending, instruction->operand_values());
    }
  }
  add_reachable(headers, after_loop_);
}

void Shapes::find_open_instructions() {
  DenseSet<const BasicBlock *> after_effects;
  add_reachable(to_vector_of<const BasicBlock *>(make_filter_range(flow_.blocks(), has_effects)),
                after_effects);
  open_.clear();
  bool any_effects = false;
  for (const BasicBlock *block : flow_.blocks()) {
    // Where some lanes are elsewhere, the effects of those count too.
    if (!after_effects.contains(block) && (flow_.block_node(block).whole || !any_effects)) {
      for (const Instruction &instruction : *block) {
        if (has_outward_effect(instruction)) {
          break;
        }
        open_.insert(&instruction);
      }
    }
    any_effects |= has_effects(block);
  }
}

bool Shapes::is_worth_speculating(const Instruction &instruction, const Derivation &derived) const {
  if (derived.shape.conditional || !open_.contains(&instruction) ||
      !steering_.contains(&instruction)) {
    return false;
  }
  if (!isa<ICmpInst>(instruction)) {
    return true;
  }
  if (is_place_in_group(instruction.getOperand(derived.operand))) {
    return false;
  }
  // Giving up must be rare or early. `x + dx < width` fails only at an edge, but `j != i` and
  // `j < i` fail at some turn for every vector.
  const Loop *loop = flow_.loops().getLoopFor(instruction.getParent());
  if (!loop) {
    return !after_loop_.contains(instruction.getParent());
  }
  return loop->getOutermostLoop()->isLoopInvariant(instruction.getOperand(1 - derived.operand)) &&
         !decides_exit(instruction, *loop);
}

} // namespace cpudev::compiler
