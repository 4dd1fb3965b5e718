#include "codegen/multiply_in_place.hpp"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Support/KnownBits.h>
#include <llvm/Transforms/Utils/Local.h>

namespace cpudev::compiler {
namespace {

constexpr unsigned factor_bits = 32;

/// Whether each lane is the extension of its low half.
bool is_extended(const llvm::Value *factor, bool is_signed, const llvm::DataLayout &layout) {
  return is_signed ? llvm::ComputeMaxSignificantBits(factor, layout) <= factor_bits
                   : llvm::computeKnownBits(factor, layout).countMaxActiveBits() <= factor_bits;
}

llvm::Value *high_product(llvm::IRBuilder<> &builder, llvm::Value *x, llvm::Value *y,
                          bool is_signed) {
  auto *type = llvm::cast<llvm::FixedVectorType>(x->getType());
  const int lanes = static_cast<int>(type->getNumElements());
  const auto extend = [&](llvm::Value *factor, bool odd) {
    llvm::Value *pairs = builder.CreateBitCast(
        builder.CreateFreeze(factor), llvm::FixedVectorType::get(builder.getInt64Ty(), lanes / 2));
    llvm::Value *high = odd ? pairs : builder.CreateShl(pairs, factor_bits);
    return is_signed ? builder.CreateAShr(high, factor_bits)
                     : builder.CreateLShr(high, factor_bits);
  };
  const auto multiply = [&](bool odd) {
    llvm::Value *first = extend(x, odd);
    return builder.CreateBitCast(builder.CreateMul(first, extend(y, odd)), type);
  };
  llvm::SmallVector<int> high_halves;
  for (int lane = 1; lane < lanes; lane += 2) {
    high_halves.append({lane, lanes + lane});
  }
  llvm::Value *even = multiply(false);
  return builder.CreateShuffleVector(even, multiply(true), high_halves);
}

} // namespace

void multiply_in_place(llvm::Function &function, const VectorUnit &unit) {
  using namespace llvm::PatternMatch;
  if (!unit.has_x86_feature("+avx2")) {
    return;
  }
  const llvm::DataLayout &layout = function.getDataLayout();
  llvm::SmallVector<llvm::WeakTrackingVH> replaced;
  for (llvm::Instruction &high : llvm::instructions(function)) {
    auto *type = llvm::dyn_cast<llvm::FixedVectorType>(high.getType());
    llvm::Value *x = nullptr;
    llvm::Value *y = nullptr;
    if (type == nullptr || !type->isIntOrIntVectorTy(factor_bits) ||
        type->getNumElements() % 8 != 0 ||
        !match(&high, m_Trunc(m_OneUse(m_Shr(m_OneUse(m_Mul(m_Value(x), m_Value(y))),
                                             m_SpecificInt(factor_bits))))) ||
        !x->getType()->isIntOrIntVectorTy(2 * factor_bits)) {
      continue;
    }
    for (const bool is_signed : {false, true}) {
      if (is_extended(x, is_signed, layout) && is_extended(y, is_signed, layout)) {
        llvm::IRBuilder<> builder(&high);
        x = builder.CreateTrunc(x, type);
        y = builder.CreateTrunc(y, type);
        high.replaceAllUsesWith(high_product(builder, x, y, is_signed));
        replaced.emplace_back(&high);
        break;
      }
    }
  }
  llvm::RecursivelyDeleteTriviallyDeadInstructions(replaced);
}

} // namespace cpudev::compiler
