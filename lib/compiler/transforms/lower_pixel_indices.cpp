#include "transforms/lower_pixel_indices.hpp"

#include "ir/structured_control.hpp"
#include "target/image.hpp"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/Local.h>

#include <cmath>

namespace cpudev::compiler {
using namespace llvm;

namespace {

constexpr StringLiteral pixel_index_symbol = "cpudev.pixel-index";
/// A float holds every multiple of 1/4 up to twice this.
constexpr int64_t farthest_index = int64_t{2} * target::longest_image_axis;
static_assert(farthest_index <= 1 << 21);
constexpr unsigned most_coordinate_terms = 8;
constexpr int64_t largest_coordinate_term = target::longest_image_axis / most_coordinate_terms;

/// A coordinate that is a sum of converted integers and of constants.
class CoordinateSum {
public:
  /// False if `value` is no such sum.
  bool add(Value *value, bool subtracts = false) {
    if (const auto *constant = dyn_cast<ConstantFP>(value)) {
      const double step = constant->getValue().convertToFloat();
      offset_ += subtracts ? -step : step;
      return std::abs(step) <= largest_coordinate_term && std::floor(4 * step) == 4 * step;
    }
    if (isa<SIToFPInst, UIToFPInst>(value)) {
      integers_.push_back(
          {cast<CastInst>(value)->getOperand(0), isa<SIToFPInst>(value), subtracts});
      return true;
    }
    const auto *sum = dyn_cast<BinaryOperator>(value);
    return sum &&
           (sum->getOpcode() == Instruction::FAdd || sum->getOpcode() == Instruction::FSub) &&
           ++sums_ < most_coordinate_terms && add(sum->getOperand(0), subtracts) &&
           add(sum->getOperand(1), subtracts != (sum->getOpcode() == Instruction::FSub));
  }

  /// `rounded` builds the index from the float, for integers that are too large.
  Value *index(IRBuilder<> &builder, function_ref<Value *()> rounded) const {
    const bool is_lone = integers_.size() == 1;
    Value *sum =
        ConstantInt::getSigned(builder.getInt32Ty(), static_cast<int64_t>(std::floor(offset_)));
    Value *are_small = builder.getTrue();
    for (const Term &term : integers_) {
      Value *number = term.number->getType()->getIntegerBitWidth() < 32
                          ? builder.CreateIntCast(term.number, builder.getInt32Ty(), term.is_signed)
                          : term.number;
      if (is_lone) {
        number = clamp(builder, number, term.is_signed);
      } else {
        are_small = builder.CreateAnd(is_small(builder, number, term.is_signed), are_small);
      }
      number = builder.CreateTrunc(number, builder.getInt32Ty());
      sum = term.subtracts ? builder.CreateSub(sum, number) : builder.CreateAdd(number, sum);
    }
    if (is_lone) {
      return sum;
    }
    Value *chosen = builder.CreateSelect(are_small, sum, rounded());
    if (auto *select = dyn_cast<SelectInst>(chosen)) {
      select->setMetadata(LLVMContext::MD_prof,
                          MDBuilder(builder.getContext()).createLikelyBranchWeights());
    }
    return chosen;
  }

private:
  struct Term {
    Value *number;
    bool is_signed;
    bool subtracts;
  };

  /// Far enough out that no constants bring it back to an image.
  static Value *clamp(IRBuilder<> &builder, Value *number, bool is_signed) {
    Value *bound = ConstantInt::get(number->getType(), farthest_index);
    if (!is_signed) {
      return lesser(builder, number, bound);
    }
    return builder.CreateBinaryIntrinsic(
        Intrinsic::smax, builder.CreateBinaryIntrinsic(Intrinsic::smin, number, bound),
        builder.CreateNeg(bound));
  }

  static Value *is_small(IRBuilder<> &builder, Value *number, bool is_signed) {
    Value *bound = ConstantInt::get(number->getType(), largest_coordinate_term);
    return is_signed ? builder.CreateICmpULT(builder.CreateAdd(number, bound),
                                             builder.CreateShl(bound, 1))
                     : builder.CreateICmpULT(number, bound);
  }

  SmallVector<Term, 2> integers_;
  double offset_ = 0;
  unsigned sums_ = 0;
};

} // namespace

void lower_pixel_indices(Function &function, const VectorUnit &unit) {
  const Function *marker = function.getParent()->getFunction(pixel_index_symbol);
  if (!marker) {
    return;
  }
  SmallVector<WeakTrackingVH> replaced;
  for (Instruction &instruction : instructions(function)) {
    if (auto *call = dyn_cast<CallInst>(&instruction); call && call->getCalledOperand() == marker) {
      IRBuilder<> builder(call);
      const auto rounded = [&] {
        Value *near = emit_near_image(builder, call->getArgOperand(0));
        return builder.CreateFPToSI(emit_floor(builder, near, unit), builder.getInt32Ty());
      };
      CoordinateSum sum;
      call->replaceAllUsesWith(sum.add(call->getArgOperand(0)) ? sum.index(builder, rounded)
                                                               : rounded());
      replaced.emplace_back(call);
    }
  }
  RecursivelyDeleteTriviallyDeadInstructions(replaced);
}

Value *call_pixel_index(IRBuilderBase &builder, Value *coordinate) {
  FunctionCallee callee = builder.GetInsertBlock()->getModule()->getOrInsertFunction(
      pixel_index_symbol, builder.getInt32Ty(), builder.getFloatTy());
  auto &marker = *cast<Function>(callee.getCallee());
  marker.setDoesNotThrow();
  marker.setWillReturn();
  marker.setDoesNotAccessMemory();
  marker.setSpeculatable();
  return builder.CreateCall(callee, coordinate);
}

Value *emit_near_image(IRBuilderBase &builder, Value *coordinate) {
  Value *low = ConstantFP::get(builder.getFloatTy(), -2);
  Value *high = ConstantFP::get(builder.getFloatTy(), farthest_index);
  Value *raised = builder.CreateSelect(builder.CreateFCmpOGT(coordinate, low), coordinate, low);
  return builder.CreateSelect(builder.CreateFCmpOLT(raised, high), raised, high);
}

Value *emit_floor(IRBuilderBase &builder, Value *value, const VectorUnit &unit) {
  if (!unit.machine().getTargetTriple().isX86() || unit.has_x86_feature("+sse4.1")) {
    return builder.CreateUnaryIntrinsic(Intrinsic::floor, value);
  }
  // LLVM would call the C library for each lane. Floats from 2^23 on are whole.
  Type *real = value->getType();
  Value *whole = builder.CreateSIToFP(builder.CreateFPToSI(value, builder.getInt32Ty()), real);
  Value *below = builder.CreateSelect(builder.CreateFCmpOGT(whole, value),
                                      builder.CreateFSub(whole, ConstantFP::get(real, 1)), whole);
  Value *is_small = builder.CreateFCmpOLT(builder.CreateUnaryIntrinsic(Intrinsic::fabs, value),
                                          ConstantFP::get(real, 0x1p23));
  return builder.CreateSelect(is_small, below, value);
}

} // namespace cpudev::compiler
