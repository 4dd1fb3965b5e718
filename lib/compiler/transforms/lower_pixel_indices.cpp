#include "transforms/lower_pixel_indices.hpp"

#include "ir/item.hpp"
#include "ir/structured_control.hpp"
#include "target/image.hpp"

#include <llvm/ADT/SetVector.h>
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
/// A float holds every sixteenth of a pixel up to the longest axis.
constexpr unsigned subpixel_bits = 4;
static_assert(target::longest_image_axis << subpixel_bits <= 1 << 24);
constexpr unsigned most_steps_to_parameters = 32;

/// Whether work-items seem to agree on `value`. A wrong guess costs only time.
bool follows_from_parameters(const Value *value) {
  SmallSetVector<const Value *, 16> steps;
  steps.insert(value);
  for (size_t next = 0; next < steps.size(); ++next) {
    if (const auto *parameter = dyn_cast<Argument>(steps[next])) {
      if (!is_at(Stage::Item, *parameter->getParent()) ||
          parameter->getArgNo() < field::local_size) {
        return false;
      }
    } else if (const auto *step = dyn_cast<Instruction>(steps[next])) {
      if (isa<AllocaInst>(step) || step->mayWriteToMemory() ||
          steps.size() > most_steps_to_parameters) {
        return false;
      }
      steps.insert(step->value_op_begin(), step->value_op_end());
    }
  }
  return true;
}

/// A coordinate that is a sum of converted integers, constants and shifts.
class CoordinateSum {
public:
  explicit CoordinateSum(const VectorUnit &unit) : unit_(unit) {}

  /// False if `value` is no such sum.
  bool add(Value *value, bool subtracts = false) {
    if (const auto *constant = dyn_cast<ConstantFP>(value)) {
      const double step = constant->getValue().convertToFloat();
      if (std::abs(step) <= largest_coordinate_term && std::floor(4 * step) == 4 * step) {
        offset_ += subtracts ? -step : step;
        return true;
      }
    }
    if (isa<SIToFPInst, UIToFPInst>(value)) {
      integers_.push_back(
          {cast<CastInst>(value)->getOperand(0), isa<SIToFPInst>(value), subtracts});
      return true;
    }
    const auto *sum = dyn_cast<BinaryOperator>(value);
    if (sum && (sum->getOpcode() == Instruction::FAdd || sum->getOpcode() == Instruction::FSub)) {
      return ++sums_ < most_coordinate_terms && add(sum->getOperand(0), subtracts) &&
             add(sum->getOperand(1), subtracts != (sum->getOpcode() == Instruction::FSub));
    }
    shifts_.push_back({value, true, subtracts});
    // A product that is fused with the sum is not rounded as the shift is.
    const bool may_fuse =
        isa<BinaryOperator, UnaryOperator>(value) && cast<Instruction>(value)->hasAllowContract();
    return !may_fuse && follows_from_parameters(value);
  }

  /// `rounded` builds the index from the float, for terms that are too large or may round.
  Value *index(IRBuilder<> &builder, function_ref<Value *()> rounded) const {
    if (integers_.empty()) {
      return rounded();
    }
    const bool is_lone = integers_.size() == 1 && shifts_.empty();
    auto [sum, is_exact] = whole_shift(builder);
    for (const Term &term : integers_) {
      Value *number = term.number->getType()->getIntegerBitWidth() < 32
                          ? builder.CreateIntCast(term.number, builder.getInt32Ty(), term.is_signed)
                          : term.number;
      if (is_lone) {
        number = clamp(builder, number, term.is_signed);
      } else {
        is_exact = builder.CreateAnd(is_small(builder, number, term.is_signed), is_exact);
      }
      number = builder.CreateTrunc(number, builder.getInt32Ty());
      sum = term.subtracts ? builder.CreateSub(sum, number) : builder.CreateAdd(number, sum);
    }
    if (is_lone) {
      return sum;
    }
    Value *chosen = builder.CreateSelect(is_exact, sum, rounded());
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

  /// The whole pixels in the constants and the shifts, and whether no rounding can change them.
  std::pair<Value *, Value *> whole_shift(IRBuilder<> &builder) const {
    Type *word = builder.getInt32Ty();
    constexpr double subpixels = 1 << subpixel_bits;
    Value *low = ConstantInt::getSigned(word, static_cast<int64_t>(offset_ * subpixels));
    Value *high = low;
    Value *are_small = builder.getTrue();
    for (const Term &term : shifts_) {
      Type *real = term.number->getType();
      Value *scaled = builder.CreateFMul(
          term.number, ConstantFP::get(real, term.subtracts ? -subpixels : subpixels));
      Value *rounded_down = emit_floor(builder, scaled, unit_);
      Value *below = builder.CreateFreeze(builder.CreateFPToSI(rounded_down, word));
      Value *is_between = builder.CreateZExt(builder.CreateFCmpOLT(rounded_down, scaled), word);
      low = builder.CreateAdd(below, low);
      high = builder.CreateAdd(builder.CreateAdd(below, is_between), high);
      are_small = builder.CreateAnd(
          builder.CreateFCmpOLT(builder.CreateUnaryIntrinsic(Intrinsic::fabs, term.number),
                                ConstantFP::get(real, largest_coordinate_term)),
          are_small);
    }
    Value *whole = builder.CreateAShr(low, subpixel_bits);
    Value *stays = builder.CreateICmpEQ(whole, builder.CreateAShr(high, subpixel_bits));
    return {whole, builder.CreateAnd(stays, are_small)};
  }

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

  const VectorUnit &unit_;
  SmallVector<Term, 2> integers_;
  SmallVector<Term, 1> shifts_;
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
      CoordinateSum sum(unit);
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
