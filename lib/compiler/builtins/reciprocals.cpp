#include "builtins/reciprocals.hpp"

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/Sequence.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/PatternMatch.h>

#include <cmath>

namespace cpudev::compiler {
namespace {

/// Fewer divisions than this cost less than their reciprocal does.
constexpr std::size_t least_sharing_divisions = 3;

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

/// x / divisor is x * of_scaled * scale.
struct Reciprocal {
  llvm::Value *of_scaled;
  llvm::Value *scale;
};

/// The scale is a power of two that keeps the reciprocal normal. It is 1 but for a huge divisor,
/// whose quotients are far from overflow, or a subnormal one, whose quotients are far from
/// underflow.
Reciprocal emit_reciprocal(llvm::IRBuilder<> &builder, llvm::Value *divisor) {
  llvm::Type *type = divisor->getType();
  const llvm::fltSemantics &format = type->getScalarType()->getFltSemantics();
  const auto two_to = [&](int power) { return llvm::ConstantFP::get(type, std::ldexp(1, power)); };
  const int least_exponent = llvm::APFloat::semanticsMinExponent(format);
  const auto digits = static_cast<int>(llvm::APFloat::semanticsPrecision(format));

  llvm::Value *size = builder.CreateUnaryIntrinsic(llvm::Intrinsic::fabs, divisor);
  llvm::Value *is_huge = builder.CreateFCmpOGT(size, two_to(-least_exponent));
  llvm::Value *is_tiny = builder.CreateFCmpOLT(size, two_to(least_exponent));
  llvm::Value *scale = builder.CreateSelect(is_huge, two_to(-2), two_to(0));
  scale = builder.CreateSelect(is_tiny, two_to(digits), scale);
  return {builder.CreateFDiv(two_to(0), builder.CreateFMul(divisor, scale)), scale};
}

/// The last instruction before the outermost loop round `block` in which `value` stays the same.
llvm::Instruction *place_outside_loops(const llvm::Value &value, const llvm::BasicBlock &block,
                                       const llvm::LoopInfo &loops,
                                       const llvm::DominatorTree &dominators) {
  llvm::Instruction *place = nullptr;
  for (const llvm::Loop *loop = loops.getLoopFor(&block);
       loop != nullptr && loop->isLoopInvariant(&value); loop = loop->getParentLoop()) {
    place = dominators[loop->getHeader()]->getIDom()->getBlock()->getTerminator();
  }
  return place;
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

void withhold_regrouping(llvm::Function &function) {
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

void share_reciprocals(llvm::Function &function) {
  if (llvm::none_of(llvm::instructions(function), is_relaxed_division)) {
    return;
  }
  const llvm::DominatorTree dominators(function);
  const llvm::LoopInfo loops(dominators);
  for (llvm::BasicBlock &block : function) {
    llvm::MapVector<llvm::Value *, llvm::SmallVector<llvm::Instruction *>> by_divisor;
    for (llvm::Instruction &division : llvm::make_filter_range(block, is_relaxed_division)) {
      by_divisor[division.getOperand(1)].push_back(&division);
    }
    for (const auto &divisions : llvm::make_second_range(by_divisor)) {
      // The key may have been a quotient, and replaced since.
      llvm::Value *divisor = divisions.front()->getOperand(1);
      llvm::Instruction *outside = place_outside_loops(*divisor, block, loops, dominators);
      if (outside == nullptr && divisions.size() < least_sharing_divisions) {
        continue;
      }
      llvm::IRBuilder<> builder(outside != nullptr ? outside : divisions.front());
      const Reciprocal reciprocal = emit_reciprocal(builder, divisor);
      for (llvm::Instruction *division : divisions) {
        builder.SetInsertPoint(division);
        llvm::Value *scaled = builder.CreateFMul(division->getOperand(0), reciprocal.of_scaled);
        // With the division's flags, the back end could multiply the two factors first.
        division->replaceAllUsesWith(builder.CreateFMul(scaled, reciprocal.scale));
        division->eraseFromParent();
      }
    }
  }
}

} // namespace cpudev::compiler
