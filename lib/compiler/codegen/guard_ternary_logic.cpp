#include "codegen/guard_ternary_logic.hpp"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/PatternMatch.h>

namespace cpudev::compiler {
using namespace llvm;

namespace {

/// Bounds the search through instructions that only move bits. Beyond it, anything may follow.
constexpr unsigned most_moves = 6;

/// Whether `value`, or what its bits were moved from, passes `test`.
bool comes_from(Value *value, function_ref<bool(Instruction &)> test, unsigned moves = 0) {
  auto *instruction = dyn_cast<Instruction>(value);
  if (!instruction || !instruction->getType()->isVectorTy()) {
    return false;
  }
  if (moves == most_moves || test(*instruction)) {
    return true;
  }
  return isa<BitCastInst, FreezeInst, ShuffleVectorInst>(instruction) &&
         any_of(instruction->operand_values(),
                [&](Value *operand) { return comes_from(operand, test, moves + 1); });
}

bool masks_by_constant(Instruction &instruction) {
  using namespace PatternMatch;
  return match(&instruction, m_And(m_Value(), m_Constant())) ||
         match(&instruction, m_FAbs(m_Value()));
}

bool may_choose_bits(Instruction &instruction) {
  using namespace PatternMatch;
  if (match(&instruction, m_CopySign(m_Value(), m_Value()))) {
    return true;
  }
  if (instruction.getType()->getScalarSizeInBits() < 32) {
    return !isa<LoadInst, PHINode>(instruction);
  }
  return is_contained<unsigned>({Instruction::Or, Instruction::Xor, Instruction::Add},
                                instruction.getOpcode()) &&
         any_of(instruction.operand_values(),
                [](Value *operand) { return comes_from(operand, masks_by_constant); });
}

} // namespace

void guard_ternary_logic(Function &function, const VectorUnit &unit) {
  if (!unit.has_x86_feature("+avx512f")) {
    return;
  }
  for (Instruction &select : instructions(function)) {
    auto *type = dyn_cast<FixedVectorType>(select.getType());
    const unsigned bits = type ? type->getScalarSizeInBits() : 0;
    if (!isa<SelectInst>(select) || (bits != 32 && bits != 64)) {
      continue;
    }
    IRBuilder<> builder(&select);
    Type *floats = VectorType::get(bits == 32 ? builder.getFloatTy() : builder.getDoubleTy(), type);
    for (Use &arm : drop_begin(select.operands())) {
      if (comes_from(arm, may_choose_bits)) {
        Value *fenced = builder.CreateArithmeticFence(builder.CreateBitCast(arm, floats), floats);
        arm.set(builder.CreateBitCast(fenced, type));
      }
    }
  }
}

} // namespace cpudev::compiler
