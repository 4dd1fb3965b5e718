#include "transforms/lower_pixel_indices.hpp"

#include "ir/structured_control.hpp"
#include "target/image.hpp"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Transforms/Utils/Local.h>

#include <cmath>

namespace cpudev::compiler {
using namespace llvm;

namespace {

constexpr StringLiteral pixel_index_symbol = "cpudev.pixel-index";
constexpr double longest_coordinate_step = 1 << 12;
constexpr unsigned most_coordinate_steps = 16;
/// A float holds every multiple of 1/4 up to twice this.
constexpr int64_t farthest_index = int64_t{2} * target::longest_image_axis;
static_assert(farthest_index <= 1 << 21);

/// Null unless `coordinate` is an integer plus constants.
Value *index_from_integer(IRBuilder<> &builder, Value *coordinate) {
  using namespace PatternMatch;
  double offset = 0;
  const APFloat *constant = nullptr;
  for (unsigned steps = 0; steps < most_coordinate_steps; ++steps) {
    Value *rest = nullptr;
    if (!match(coordinate, m_FAdd(m_Value(rest), m_APFloat(constant)))) {
      break;
    }
    const double step = constant->convertToFloat();
    if (!(std::abs(step) <= longest_coordinate_step) || std::floor(4 * step) != 4 * step) {
      return nullptr;
    }
    offset += step;
    coordinate = rest;
  }
  const auto *conversion = dyn_cast<CastInst>(coordinate);
  if (!isa_and_present<SIToFPInst, UIToFPInst>(conversion)) {
    return nullptr;
  }
  const bool is_signed = isa<SIToFPInst>(conversion);
  Value *number = conversion->getOperand(0);
  if (number->getType()->getIntegerBitWidth() < 32) {
    number = builder.CreateIntCast(number, builder.getInt32Ty(), is_signed);
  }
  Value *bound = ConstantInt::get(number->getType(), farthest_index);
  if (is_signed) {
    number = builder.CreateBinaryIntrinsic(Intrinsic::smin, number, bound);
    // A sum with a positive constant cannot wrap from below, once it fits 32 bits.
    if (offset < 0 || !number->getType()->isIntegerTy(32)) {
      number = builder.CreateBinaryIntrinsic(Intrinsic::smax, number, builder.CreateNeg(bound));
    }
  } else {
    number = lesser(builder, number, bound);
  }
  return builder.CreateAdd(
      builder.CreateTrunc(number, builder.getInt32Ty()),
      ConstantInt::getSigned(builder.getInt32Ty(), static_cast<int64_t>(std::floor(offset))));
}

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
      Value *index = index_from_integer(builder, call->getArgOperand(0));
      if (!index) {
        Value *near = emit_near_image(builder, call->getArgOperand(0));
        index = builder.CreateFPToSI(emit_floor(builder, near, unit), builder.getInt32Ty());
      }
      call->replaceAllUsesWith(index);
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
