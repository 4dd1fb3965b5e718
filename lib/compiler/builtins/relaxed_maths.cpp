#include "builtins/relaxed_maths.hpp"

#include <llvm/ADT/Sequence.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/PatternMatch.h>

#include <cmath>

namespace cpudev::compiler {
namespace {

bool has_normal_reciprocal(llvm::Value *value) {
  const llvm::APFloat *number = nullptr;
  return llvm::PatternMatch::match(value, llvm::PatternMatch::m_APFloat(number)) &&
         (llvm::APFloat(number->getSemantics(), 1) / *number).isNormal();
}

/// Whether four such constants could multiply to a number that is not normal.
bool is_extreme_constant(llvm::Value *value) {
  const llvm::APFloat *number = nullptr;
  if (const auto *vector = llvm::dyn_cast<llvm::ConstantDataVector>(value)) {
    return llvm::any_of(llvm::seq(vector->getNumElements()), [&](unsigned index) {
      return is_extreme_constant(vector->getElementAsConstant(index));
    });
  }
  return llvm::PatternMatch::match(value, llvm::PatternMatch::m_APFloat(number)) &&
         number->isFiniteNonZero() &&
         std::abs(ilogb(*number)) > llvm::APFloat::semanticsMaxExponent(number->getSemantics()) / 4;
}

} // namespace

bool is_relaxed_division(const llvm::Instruction &instruction) {
  return instruction.getOpcode() == llvm::Instruction::FDiv && instruction.hasApproxFunc();
}

void withhold_reciprocals(llvm::Function &function) {
  for (llvm::Instruction &operation : llvm::instructions(function)) {
    const bool is_harmless = operation.getOpcode() == llvm::Instruction::FDiv &&
                             has_normal_reciprocal(operation.getOperand(1));
    // Not divisions alone: x / z + y / z becomes one that has the flags of the sum.
    if (llvm::isa<llvm::FPMathOperator>(operation) && !is_harmless) {
      operation.setHasAllowReciprocal(false);
    }
  }
}

void withhold_reassociation(llvm::Function &function) {
  const auto has_extreme_operand = [](llvm::Instruction &any) {
    return llvm::any_of(any.operand_values(), is_extreme_constant);
  };
  if (llvm::none_of(llvm::instructions(function), has_extreme_operand)) {
    return;
  }
  for (llvm::Instruction &operation : llvm::instructions(function)) {
    if (llvm::is_contained({llvm::Instruction::FMul, llvm::Instruction::FDiv},
                           operation.getOpcode())) {
      operation.setHasAllowReassoc(false);
    }
  }
}

} // namespace cpudev::compiler
