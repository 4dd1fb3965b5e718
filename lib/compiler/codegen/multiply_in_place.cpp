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
constexpr size_t most_bitwise_steps = 32;

/// Whether each lane is the extension of its low half.
bool is_extended(const llvm::Value *factor, bool is_signed, const llvm::DataLayout &layout) {
  return is_signed ? llvm::ComputeMaxSignificantBits(factor, layout) <= factor_bits
                   : llvm::computeKnownBits(factor, layout).countMaxActiveBits() <= factor_bits;
}

bool takes_high_half(const llvm::User *user) {
  using namespace llvm::PatternMatch;
  return match(user, m_Shr(m_Value(), m_SpecificInt(factor_bits)));
}

/// Whether `user` reads only the low half of its operand. It and those that pass that half on are
/// added to `chain`.
bool needs_only_low_half(llvm::User *user, llvm::SmallVectorImpl<llvm::Instruction *> &chain) {
  auto *instruction = chain.emplace_back(llvm::cast<llvm::Instruction>(user));
  if (llvm::isa<llvm::TruncInst>(instruction)) {
    return instruction->getType()->getScalarSizeInBits() <= factor_bits;
  }
  return instruction->isBitwiseLogicOp() && chain.size() <= most_bitwise_steps &&
         llvm::all_of(user->users(),
                      [&](llvm::User *next) { return needs_only_low_half(next, chain); });
}

/// Whether a product is used for its high half, and otherwise only for its low one.
bool is_used_by_halves(llvm::Instruction &product,
                       llvm::SmallVectorImpl<llvm::Instruction *> &chain) {
  const auto needs_low = [&](llvm::User *user) { return needs_only_low_half(user, chain); };
  return llvm::any_of(product.users(), takes_high_half) &&
         llvm::all_of(product.users(), [&](llvm::User *user) {
           return takes_high_half(user) ? llvm::all_of(user->users(), needs_low) : needs_low(user);
         });
}

void replace_by_halves(llvm::Instruction &product, bool is_signed,
                       llvm::SmallVectorImpl<llvm::WeakTrackingVH> &replaced) {
  llvm::IRBuilder<> builder(&product);
  auto *type =
      llvm::cast<llvm::FixedVectorType>(product.getType()->getWithNewBitWidth(factor_bits));
  const int lanes = static_cast<int>(type->getNumElements());
  const auto extend = [&](llvm::Value *factor, bool odd) {
    llvm::Value *pairs =
        builder.CreateBitCast(builder.CreateFreeze(builder.CreateTrunc(factor, type)),
                              llvm::FixedVectorType::get(builder.getInt64Ty(), lanes / 2));
    llvm::Value *high = odd ? pairs : builder.CreateShl(pairs, factor_bits);
    return is_signed ? builder.CreateAShr(high, factor_bits)
                     : builder.CreateLShr(high, factor_bits);
  };
  const auto multiply = [&](bool odd) {
    llvm::Value *first = extend(product.getOperand(0), odd);
    return builder.CreateBitCast(builder.CreateMul(first, extend(product.getOperand(1), odd)),
                                 type);
  };
  llvm::Value *even = multiply(false);
  llvm::Value *odd = multiply(true);
  const auto halves = [&](int half) {
    llvm::SmallVector<int> order;
    for (int lane = half; lane < lanes; lane += 2) {
      order.append({lane, lanes + lane});
    }
    return replaced.emplace_back(
        builder.CreateZExt(builder.CreateShuffleVector(even, odd, order), product.getType()));
  };
  llvm::Value *high = halves(1);
  for (llvm::User *user : product.users()) {
    if (takes_high_half(user)) {
      user->replaceAllUsesWith(high);
      replaced.emplace_back(user);
    }
  }
  product.replaceAllUsesWith(halves(0));
  replaced.emplace_back(&product);
}

} // namespace

void multiply_in_place(llvm::Function &function, const VectorUnit &unit) {
  if (!unit.has_x86_feature("+avx2")) {
    return;
  }
  const llvm::DataLayout &layout = function.getDataLayout();
  llvm::SmallVector<llvm::WeakTrackingVH> replaced;
  for (llvm::Instruction &product : llvm::instructions(function)) {
    auto *type = llvm::dyn_cast<llvm::FixedVectorType>(product.getType());
    llvm::SmallVector<llvm::Instruction *> chain;
    if (product.getOpcode() != llvm::Instruction::Mul || type == nullptr ||
        !type->isIntOrIntVectorTy(2 * factor_bits) || type->getNumElements() % 8 != 0 ||
        !is_used_by_halves(product, chain)) {
      continue;
    }
    for (const bool is_signed : {false, true}) {
      if (is_extended(product.getOperand(0), is_signed, layout) &&
          is_extended(product.getOperand(1), is_signed, layout)) {
        llvm::for_each(chain, [](llvm::Instruction *user) { user->dropPoisonGeneratingFlags(); });
        replace_by_halves(product, is_signed, replaced);
        break;
      }
    }
  }
  llvm::RecursivelyDeleteTriviallyDeadInstructionsPermissive(replaced);
}

} // namespace cpudev::compiler
