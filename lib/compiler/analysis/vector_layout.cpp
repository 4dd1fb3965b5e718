#include "analysis/vector_layout.hpp"

#include "analysis/rare_blocks.hpp"
#include "ir/permutation.hpp"
#include "ir/types.hpp"

#include <llvm/IR/IntrinsicInst.h>

namespace cpudev::compiler {
using namespace llvm;

namespace {

/// A mask counts as the 32-bit integers that it is likely to have come from.
double registers_for(const Type *type) {
  const unsigned bits = type->getScalarSizeInBits();
  return element_count(type) * (bits < 8 ? 32 : bits) / 32.0;
}

/// Each step of a transposition halves the elements that share a register.
double transposition(const Type *type) {
  const double registers = registers_for(type);
  const unsigned count = element_count(type);
  // Shifts take apart what fits 32 bits.
  if (registers <= 1) {
    return count / 2.0;
  }
  return std::max(registers, count * 0.75) * Log2_32_Ceil(count);
}

bool takes_elements(const User *user) {
  return isa<ExtractElementInst>(user) || is_held_split(user);
}

/// How often a phi of `block` takes a blend, for each time that the block runs. Lanes that leave a
/// loop take one in each iteration.
double blends_into(const BasicBlock &block, const Flow &flow) {
  if (!flow.entered_node(&block).divergent_join) {
    return 0;
  }
  double most = 0;
  unsigned usual_ways = 0;
  for (const BasicBlock *before : predecessors(&block)) {
    if (!is_rare(*before, flow.dominators())) {
      most = std::max(most, block_weight(flow, *before) / block_weight(flow, block));
      ++usual_ways;
    }
  }
  return usual_ways > 1 || most > 1 ? most : 0;
}

bool leaves_short_loop(const BasicBlock &block) {
  constexpr size_t longest_short_loop = 10;
  const BasicBlock *before = block.getSinglePredecessor();
  return before && is_contained(successors(before), before) && before->size() <= longest_short_loop;
}

} // namespace

bool is_held_split(const Value *value) {
  if (const auto *shuffle = dyn_cast<ShuffleVectorInst>(value)) {
    return is_held_split(shuffle->getOperand(0));
  }
  const auto *insert = dyn_cast<InsertElementInst>(value);
  return insert && !is_blended_in(*insert);
}

bool is_blended_in(const InsertElementInst &insert) {
  // A longer chain of blends costs more than a transposition.
  const Value *vector = &insert;
  for (unsigned blends = 0; isa<InsertElementInst>(vector); ++blends) {
    if (blends == Log2_32(element_count(insert.getType()))) {
      return false;
    }
    vector = cast<InsertElementInst>(vector)->getOperand(0);
  }
  return !isa<Constant>(vector) && !insert.getType()->isPtrOrPtrVectorTy();
}

bool is_mask_to_bits(const Instruction &instruction) {
  return isa<BitCastInst>(instruction) && instruction.getType()->isIntegerTy() &&
         instruction.getOperand(0)->getType()->isIntOrIntVectorTy(1);
}

double shuffles_if_whole(const Instruction &instruction, const Shapes &shapes) {
  const Type *type = instruction.getType();
  if (shapes.of(&instruction).is_uniform() || !type->isVectorTy()) {
    return 0;
  }
  const double registers = registers_for(type);
  const auto *shuffle = dyn_cast<ShuffleVectorInst>(&instruction);
  const bool is_used_whole = !all_of(instruction.users(), takes_elements);
  if (is_held_split(&instruction)) {
    return !is_used_whole                         ? 0
           : shuffle && shuffle->isZeroEltSplat() ? registers
                                                  : transposition(type);
  }
  const auto extracted = static_cast<double>(count_if(instruction.users(), [&](const User *user) {
    return takes_elements(user) &&
           !is_rare(*cast<Instruction>(user)->getParent(), shapes.flow().dominators());
  }));
  const double taken_apart = std::min(extracted * registers, transposition(type));
  if (isa<InsertElementInst>(instruction)) {
    return taken_apart + (is_used_whole ? 2 * registers : 0);
  }
  if (shuffle) {
    // The items of a vector of three straddle registers.
    return taken_apart + (is_used_whole ? registers * (element_count(type) == 3 ? 2 : 1) : 0);
  }
  if (isa<PHINode>(instruction)) {
    return taken_apart + registers * blends_into(*instruction.getParent(), shapes.flow());
  }
  const auto *select = dyn_cast<SelectInst>(&instruction);
  const bool stretches_mask = select && !select->getCondition()->getType()->isVectorTy() &&
                              !shapes.of(select->getCondition()).is_uniform();
  return taken_apart + (stretches_mask ? registers : 0);
}

double shuffles_if_split(const Instruction &instruction, const Shapes &shapes,
                         const VectorUnit &unit) {
  if (const auto *extract = dyn_cast<ExtractElementInst>(&instruction);
      extract && !isa<Constant>(extract->getIndexOperand()) && !shapes.of(extract).is_uniform()) {
    // A comparison and a select for each element.
    return 2.0 * element_count(extract->getVectorOperandType());
  }
  if (isa<PHINode>(instruction) && leaves_short_loop(*instruction.getParent()) &&
      2 * registers_for(instruction.getType()) >= unit.native_lanes()) {
    // Such items do best one by one, which the width policy can see only in whole vectors.
    return shuffles_if_whole(instruction, shapes);
  }
  const bool needs_whole_operand =
      isa<StoreInst>(instruction) ||
      (is_mask_to_bits(instruction) && instruction.getType()->getIntegerBitWidth() >= 8);
  const Value *value = needs_whole_operand ? instruction.getOperand(0) : &instruction;
  const Type *type = value->getType();
  if (shapes.of(value).is_uniform() || !type->isVectorTy() ||
      isa<InsertElementInst, ShuffleVectorInst, PHINode>(instruction)) {
    return 0;
  }
  if (needs_whole_operand || isa<LoadInst>(instruction)) {
    return transposition(type);
  }
  if (const std::optional<Permutation> permutation = Permutation::of(instruction)) {
    return transposition(type) * static_cast<double>(permutation->sources.size() + 2);
  }
  const double registers = registers_for(type);
  const double half_empty = std::max(element_count(type) / 2.0 - registers, 0.0);
  const double taken = std::max<double>(registers, element_count(type));
  // Two such vectors leave no register free.
  return half_empty + (2 * taken >= unit.registers() ? taken : 0);
}

} // namespace cpudev::compiler
