#include "codegen/share_square_roots.hpp"

#include "builtins/external.hpp"

#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/IntrinsicInst.h>

#include <cmath>

namespace cpudev::compiler {
namespace {

constexpr unsigned register_floats = 16;

/// Cycles for one register.
namespace cycles {
constexpr double hardware_root = 19;
constexpr double division = 11;
constexpr double refined_root = 7;
constexpr double other = 0.5;
} // namespace cycles

llvm::Value *refined_root(llvm::IRBuilder<> &builder, llvm::Value *x) {
  llvm::Type *type = x->getType();
  const auto number = [&](double value) { return llvm::ConstantFP::get(type, value); };
  const auto fma = [&](llvm::Value *a, llvm::Value *b, llvm::Value *c) {
    return builder.CreateIntrinsic(llvm::Intrinsic::fma, type, {a, b, c});
  };
  // The last residual of a tiny number would underflow.
  llvm::Value *tiny = builder.CreateFCmpOLT(x, number(0x1p-64));
  const auto scale_if_tiny = [&](llvm::Value *value, double factor) {
    return builder.CreateSelect(tiny, builder.CreateFMul(value, number(factor)), value);
  };
  llvm::Value *square = scale_if_tiny(x, 0x1p96);

  llvm::Module &module = *builder.GetInsertBlock()->getModule();
  llvm::Value *estimate = builder.CreateCall(
      module.getOrInsertFunction((instruction_prefix + "rsqrt14.ps.16").str(), type, type), square);
  llvm::Value *root = builder.CreateFMul(square, estimate);
  llvm::Value *slope = builder.CreateFMul(estimate, number(0.5));
  llvm::Value *error = fma(builder.CreateFNeg(root), slope, number(0.5));
  root = fma(root, error, root);
  slope = fma(slope, error, slope);
  root = fma(fma(builder.CreateFNeg(root), root, square), slope, root);

  // Zero and infinity are their own roots. Where subnormals are flushed they compare equal to zero
  // too, and only `square` has turned them into one.
  llvm::Value *own_root = builder.CreateOr(builder.CreateFCmpOEQ(x, number(0)),
                                           builder.CreateFCmpOEQ(x, number(HUGE_VAL)));
  return builder.CreateSelect(own_root, square, scale_if_tiny(root, 0x1p-48));
}

unsigned registers_in(const llvm::Type *type) {
  return type->isVectorTy() ? type->getPrimitiveSizeInBits().getFixedValue() / 512 : 0;
}

/// Refines the first `count` registers of the call.
void refine(llvm::IntrinsicInst &call, unsigned count) {
  llvm::IRBuilder<> builder(&call);
  llvm::SmallVector<llvm::Value *, 4> pieces;
  for (unsigned i = 0; i < registers_in(call.getType()); ++i) {
    llvm::Value *x = builder.CreateShuffleVector(
        call.getArgOperand(0), llvm::createSequentialMask(i * register_floats, register_floats, 0));
    pieces.push_back(i < count ? refined_root(builder, x)
                               : builder.CreateUnaryIntrinsic(llvm::Intrinsic::sqrt, x));
  }
  call.replaceAllUsesWith(llvm::concatenateVectors(builder, pieces));
  call.eraseFromParent();
}

void share_in(llvm::BasicBlock &block) {
  llvm::SmallVector<llvm::IntrinsicInst *> roots;
  double divider_lead = 0;
  for (llvm::Instruction &instruction : block) {
    const unsigned registers = registers_in(instruction.getType());
    auto *call = llvm::dyn_cast<llvm::IntrinsicInst>(&instruction);
    if (call != nullptr && call->getIntrinsicID() == llvm::Intrinsic::sqrt) {
      divider_lead += registers * cycles::hardware_root;
      // Refining takes longer from end to end, which only a second register hides.
      if (registers >= 2 && llvm::isPowerOf2_32(call->getType()->getPrimitiveSizeInBits()) &&
          call->getType()->getScalarType()->isFloatTy()) {
        roots.push_back(call);
      }
    } else if (instruction.getOpcode() == llvm::Instruction::FDiv) {
      divider_lead += registers * cycles::division;
    } else if (!llvm::isa<llvm::PHINode, llvm::ShuffleVectorInst, llvm::BitCastInst>(instruction)) {
      divider_lead -= registers * cycles::other;
    }
  }
  for (llvm::IntrinsicInst *call : roots) {
    unsigned count = 0;
    for (; count < registers_in(call->getType()) && divider_lead > cycles::refined_root; ++count) {
      divider_lead -= cycles::hardware_root + cycles::refined_root;
    }
    if (count != 0) {
      refine(*call, count);
    }
  }
}

} // namespace

void share_square_roots(llvm::Function &function, const VectorUnit &unit) {
  // AMD's divider is twice as fast.
  if (unit.has_x86_feature("+avx512f") &&
      !function.getFnAttribute("tune-cpu").getValueAsString().starts_with("znver")) {
    llvm::for_each(function, share_in);
  }
}

} // namespace cpudev::compiler
