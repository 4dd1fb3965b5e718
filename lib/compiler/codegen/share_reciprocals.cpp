#include "codegen/share_reciprocals.hpp"

#include "builtins/relaxed_maths.hpp"

#include <llvm/ADT/MapVector.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>

#include <cmath>

namespace cpudev::compiler {
using namespace llvm;

namespace {

/// Fewer divisions than this cost less than their reciprocal does.
constexpr std::size_t least_sharing_divisions = 3;

/// x / divisor is x * of_scaled * scale.
struct Reciprocal {
  Value *of_scaled;
  Value *scale;
};

Reciprocal emit_reciprocal(IRBuilder<> &builder, Value *divisor) {
  Type *type = divisor->getType();
  const fltSemantics &format = type->getScalarType()->getFltSemantics();
  const auto two_to = [&](int power) { return ConstantFP::get(type, std::ldexp(1, power)); };
  const int least_exponent = APFloat::semanticsMinExponent(format);
  const auto digits = static_cast<int>(APFloat::semanticsPrecision(format));

  Value *size = builder.CreateUnaryIntrinsic(Intrinsic::fabs, divisor);
  Value *is_huge = builder.CreateFCmpOGT(size, two_to(-least_exponent));
  Value *is_tiny = builder.CreateFCmpOLT(size, two_to(least_exponent));
  Value *scale = builder.CreateSelect(is_huge, two_to(-2), two_to(0));
  scale = builder.CreateSelect(is_tiny, two_to(digits), scale);
  return {builder.CreateFDiv(two_to(0), builder.CreateFMul(divisor, scale)), scale};
}

/// The last instruction before the outermost loop around `block` in which `value` is invariant.
Instruction *place_outside_loops(const Value &value, const BasicBlock &block, const LoopInfo &loops,
                                 const DominatorTree &dominators) {
  Instruction *place = nullptr;
  for (const Loop *loop = loops.getLoopFor(&block);
       loop != nullptr && loop->isLoopInvariant(&value); loop = loop->getParentLoop()) {
    place = dominators[loop->getHeader()]->getIDom()->getBlock()->getTerminator();
  }
  return place;
}

} // namespace

void share_reciprocals(Function &function) {
  if (none_of(instructions(function), is_relaxed_division)) {
    return;
  }
  const DominatorTree dominators(function);
  const LoopInfo loops(dominators);
  for (BasicBlock &block : function) {
    MapVector<Value *, SmallVector<Instruction *>> by_divisor;
    for (Instruction &division : make_filter_range(block, is_relaxed_division)) {
      by_divisor[division.getOperand(1)].push_back(&division);
    }
    for (const auto &divisions : make_second_range(by_divisor)) {
      // The key may have been a quotient, and replaced since.
      Value *divisor = divisions.front()->getOperand(1);
      Instruction *outside = place_outside_loops(*divisor, block, loops, dominators);
      if (outside == nullptr && divisions.size() < least_sharing_divisions) {
        continue;
      }
      IRBuilder<> builder(outside != nullptr ? outside : divisions.front());
      const Reciprocal reciprocal = emit_reciprocal(builder, divisor);
      for (Instruction *division : divisions) {
        builder.SetInsertPoint(division);
        Value *scaled = builder.CreateFMul(division->getOperand(0), reciprocal.of_scaled);
        // With the division's flags, the back end could multiply the two factors first.
        division->replaceAllUsesWith(builder.CreateFMul(scaled, reciprocal.scale));
        division->eraseFromParent();
      }
    }
  }
}

} // namespace cpudev::compiler
