#include "analysis/shapes.hpp"

#include "analysis/lane_alignment.hpp"
#include "analysis/memory_order.hpp"
#include "analysis/private_memory.hpp"
#include "ir/address_space.hpp"
#include "ir/item.hpp"
#include "ir/sub_group.hpp"

#include <llvm/IR/Instructions.h>

#include <cassert>

namespace cpudev::compiler {
using namespace llvm;

MDNode *stride_hint(LLVMContext &context, int64_t stride) {
  return MDNode::get(
      context, ConstantAsMetadata::get(ConstantInt::getSigned(Type::getInt64Ty(context), stride)));
}

constexpr StringLiteral unwrapped_attribute = "cpudev.unwrapped";

void state_shape(const Shape &shape, AttrBuilder &attributes) {
  if (shape.is_exact()) {
    attributes.addAttribute(stride_metadata, std::to_string(shape.stride));
    if (shape.stride == 0 || (shape.no_signed_wrap && shape.no_unsigned_wrap)) {
      attributes.addAttribute(unwrapped_attribute);
    }
  }
}

Shape stated_shape(AttributeSet attributes) {
  int64_t stride = 0;
  if (attributes.getAttribute(stride_metadata).getValueAsString().getAsInteger(10, stride)) {
    return Shape::varying();
  }
  return attributes.hasAttribute(unwrapped_attribute) ? Shape::unwrapped(stride)
                                                      : Shape::strided(stride);
}

Shapes::Shapes(Function &function, ComparedItems items)
    : items_(items), is_subroutine_(is_at(Stage::Subroutine, function)), flow_(function) {
  if (items.serial) {
    changing_reads_ = reads_after_observations(function);
  }
  if (items.speculate) {
    speculation_.emplace(flow_);
  }
  do {
    flow_.find_divergence([this](const BranchInst &branch) {
      const Shape shape = of(branch.getCondition());
      return shape.kind != Shape::Kind::Unknown && !shape.is_uniform();
    });
    if (speculation_) {
      speculation_->update(flow_);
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
  if (is_subroutine_) {
    return stated_shape(parameter.getParent()->getAttributes().getParamAttrs(index));
  }
  if (items_.all_groups) {
    return index < field::local_size || is_local_pointer(parameter) ? Shape::varying()
                                                                    : Shape::uniform();
  }
  if (index >= field::group_id && index != field::item_index) {
    return Shape::uniform();
  }
  if (items_.lanes == 0) {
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
  if (!flow_.loops().isLoopHeader(block) && flow_.block_node(block).divergent_join) {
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

bool Shapes::is_same_in_sub_group(const Instruction &instruction) const {
  using enum SubGroupOperation::Kind;
  // Only the vectorizer compares the work-items of just one sub-group.
  const auto operation = items_.serial ? std::nullopt : SubGroupOperation::of(instruction);
  if (!operation || operation->kind == Meet || operation->kind == Ballot) {
    return operation && operation->kind == Ballot;
  }
  if (operation->kind == Shuffle) {
    return of(instruction.getOperand(0)).is_uniform() || of(instruction.getOperand(1)).is_uniform();
  }
  const auto *cluster = dyn_cast<ConstantInt>(instruction.getOperand(1));
  return operation->fold.kind == compiler::Fold::Kind::Reduce && cluster &&
         cluster->uge(items_.lanes);
}

Derivation Shapes::derive_any(const Instruction &instruction) const {
  if (const auto *phi = dyn_cast<PHINode>(&instruction)) {
    return derive_phi(*phi);
  }
  if (const MDNode *hint = instruction.getMetadata(stride_metadata); hint && items_.lanes != 0) {
    const int64_t stride = mdconst::extract<ConstantInt>(hint->getOperand(0))->getSExtValue();
    return {stride == 0 ? Shape::uniform() : Shape::strided(stride)};
  }
  if (const auto *variable = dyn_cast<AllocaInst>(&instruction)) {
    const auto stride = static_cast<int64_t>(private_stride(*variable));
    return {items_.lanes == 0 ? Shape::varying() : Shape::strided(stride)};
  }
  if (is_anchor(instruction) || is_same_in_sub_group(instruction)) {
    return {Shape::uniform()};
  }
  if (instruction.mayWriteToMemory() || instruction.isTerminator() ||
      changing_reads_.contains(&instruction)) {
    return {};
  }
  if (instruction.mayReadFromMemory()) {
    const bool uniform = all_of(instruction.operand_values(),
                                [this](const Value *operand) { return of(operand).is_uniform(); });
    return {uniform ? Shape::uniform() : Shape::varying()};
  }
  const auto shape_of = [this](const Value *value) { return of(value); };
  Derivation derived = derive(instruction, shape_of, std::max(items_.lanes, 2U));
  if (derived.check != Check::None && !is_subroutine_ &&
      passes_by_alignment(instruction, derived, shape_of, items_.lanes)) {
    derived.check = Check::None;
    derived.shape.no_signed_wrap = derived.shape.no_unsigned_wrap = true;
  }
  if (derived.check != Check::None &&
      !(speculation_ && speculation_->suits(flow_, instruction, derived))) {
    derived.shape.conditional = true;
  }
  return derived;
}

bool Shapes::update() {
  bool changed = false;
  for (const BasicBlock *block : flow_.blocks()) {
    for (const Instruction &instruction : *block) {
      Derivation derived = derive_any(instruction);
      // A shape only ever gets weaker, so the iteration ends.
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

} // namespace cpudev::compiler
