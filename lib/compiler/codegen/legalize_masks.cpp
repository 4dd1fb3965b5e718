#include "codegen/legalize_masks.hpp"

#include "ir/types.hpp"
#include "ir/vector_operations.hpp"

#include <llvm/ADT/EquivalenceClasses.h>
#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

namespace cpudev::compiler {
using namespace llvm;

namespace {

bool is_mask(const Value &value) {
  return value.getType()->isVectorTy() && value.getType()->isIntOrIntVectorTy(1) &&
         isPowerOf2_32(element_count(value.getType()));
}

bool combines_masks(const Instruction &mask) {
  return isa<PHINode, SelectInst, FreezeInst>(mask) || mask.isBitwiseLogicOp();
}

bool compares_values(const Instruction &mask) {
  return isa<CmpInst>(mask) && !is_mask(*mask.getOperand(0));
}

/// The size of the elements that `user` moves or makes, or zero if it is not a usual one.
unsigned data_bits(const Instruction &user) {
  const unsigned bits =
      (user.getType()->isVoidTy() ? user.getOperand(0) : &user)->getType()->getScalarSizeInBits();
  return bits >= 8 && bits <= 64 && isPowerOf2_32(bits) ? bits : 0;
}

unsigned bits_of_user(const Instruction &mask) {
  const auto *user = mask.use_empty() ? nullptr : cast<Instruction>(*mask.user_begin());
  if (user && isa<ShuffleVectorInst>(user)) {
    return bits_of_user(*user);
  }
  return user && data_bits(*user) != 0 ? data_bits(*user) : 32;
}

/// The code generator shuffles bits slowly, and fails on long vectors of them.
void shuffle_masks_as_integers(Function &function) {
  for (Instruction &instruction : make_early_inc_range(instructions(function))) {
    auto *shuffle = dyn_cast<ShuffleVectorInst>(&instruction);
    if (!shuffle || !shuffle->getType()->isIntOrIntVectorTy(1) ||
        (is_mask(*shuffle) && getSplatValue(shuffle))) {
      continue;
    }
    IRBuilder<> builder(shuffle);
    Type *integers = shuffle->getOperand(0)->getType()->getWithNewBitWidth(bits_of_user(*shuffle));
    Value *first = builder.CreateSExt(shuffle->getOperand(0), integers);
    Value *second = builder.CreateSExt(shuffle->getOperand(1), integers);
    shuffle->replaceAllUsesWith(
        builder.CreateIsNeg(builder.CreateShuffleVector(first, second, shuffle->getShuffleMask())));
    shuffle->eraseFromParent();
  }
}

/// Pieces are made after an instruction, so each parameter that is a mask gets one to stand for it.
void freeze_mask_parameters(Function &function) {
  for (Argument &mask : make_filter_range(function.args(), is_mask)) {
    Value *frozen = IRBuilder<>(&function.front().front()).CreateFreeze(&mask);
    mask.replaceUsesWithIf(frozen, [&](const Use &use) { return use.getUser() != frozen; });
  }
}

class MaskLegalizer {
public:
  MaskLegalizer(Function &function, const VectorUnit &unit)
      : builder_(function.getContext()), unit_(unit) {
    for (BasicBlock *block : ReversePostOrderTraversal<Function *>(&function)) {
      append_range(masks_, make_pointer_range(make_filter_range(*block, is_mask)));
    }
  }

  void run() {
    find_webs();
    erase_if(masks_, [this](Instruction *mask) { return piece_type(mask) == mask->getType(); });
    for (Instruction *mask : masks_) {
      builder_.SetInsertPoint(isa<PHINode>(mask) ? mask : mask->getNextNode());
      FixedVectorType *type = piece_type(mask);
      Pieces pieces;
      for (unsigned first = 0; first < element_count(mask->getType());
           first += type->getNumElements()) {
        pieces.push_back(make_piece(*mask, first, type));
      }
      pieces_[mask] = std::move(pieces);
    }
    erase_if(masks_, [](const Instruction *mask) {
      return !combines_masks(*mask) && !compares_values(*mask);
    });
    const SmallPtrSet<Instruction *, 32> replaced(masks_.begin(), masks_.end());
    for (Instruction *mask : masks_) {
      if (auto *phi = dyn_cast<PHINode>(mask)) {
        connect_phi(*phi);
      }
      for (Use &use : make_early_inc_range(mask->uses())) {
        if (!replaced.contains(cast<Instruction>(use.getUser()))) {
          connect_user(use);
        }
      }
    }
    for (Instruction *mask : masks_) {
      mask->replaceAllUsesWith(PoisonValue::get(mask->getType()));
      mask->eraseFromParent();
    }
  }

private:
  using Pieces = SmallVector<Value *, 4>;

  void find_webs() {
    for (Instruction *mask : masks_) {
      webs_.insert(mask);
      for (Value *operand : mask->operand_values()) {
        if (combines_masks(*mask) && isa<Instruction>(operand) && is_mask(*operand)) {
          webs_.unionSets(mask, cast<Instruction>(operand));
        }
      }
    }
    for (Instruction *mask : masks_) {
      if (compares_values(*mask)) {
        unsigned &bits = compared_bits_[webs_.getLeaderValue(mask)];
        Type *compared = mask->getOperand(0)->getType()->getScalarType();
        const uint64_t own = PowerOf2Ceil(mask->getDataLayout().getTypeSizeInBits(compared));
        bits = std::clamp<uint64_t>(own, std::max(bits, 8U), 64);
      }
    }
  }

  FixedVectorType *piece_type(Instruction *mask) {
    const unsigned compared = compared_bits_.lookup(webs_.getLeaderValue(mask));
    const unsigned bits = compared != 0 ? compared : 32;
    return FixedVectorType::get(
        builder_.getIntNTy(unit_.has_mask_registers() ? 1 : bits),
        std::min(unit_.register_bits() / bits, element_count(mask->getType())));
  }

  Value *piece_of(Value *mask, unsigned first, FixedVectorType *type) {
    if (const auto found = pieces_.find(mask); found != pieces_.end()) {
      return found->second[first / type->getNumElements()];
    }
    if (Value *flag = getSplatValue(mask)) {
      return builder_.CreateVectorSplat(type->getNumElements(),
                                        builder_.CreateSExt(flag, type->getElementType()));
    }
    return builder_.CreateSExt(slice(builder_, mask, first, type->getNumElements()), type);
  }

  Value *make_piece(Instruction &mask, unsigned first, FixedVectorType *type) {
    const auto operand = [&](unsigned index) {
      return piece_of(mask.getOperand(index), first, type);
    };
    if (compares_values(mask)) {
      Value *left = slice(builder_, mask.getOperand(0), first, type->getNumElements());
      Value *right = slice(builder_, mask.getOperand(1), first, type->getNumElements());
      return builder_.CreateSExt(
          builder_.CreateCmp(cast<CmpInst>(mask).getPredicate(), left, right), type);
    }
    if (!combines_masks(mask)) {
      return piece_of(&mask, first, type);
    }
    if (isa<PHINode>(mask)) {
      return builder_.CreatePHI(type, mask.getNumOperands());
    }
    if (isa<FreezeInst>(mask)) {
      return operand(0);
    }
    if (!isa<SelectInst>(mask)) {
      return builder_.CreateBinOp(cast<BinaryOperator>(mask).getOpcode(), operand(0), operand(1));
    }
    if (!mask.getOperand(0)->getType()->isVectorTy()) {
      return builder_.CreateSelect(mask.getOperand(0), operand(1), operand(2));
    }
    if (PatternMatch::match(mask.getOperand(1), PatternMatch::m_AllOnes())) {
      return builder_.CreateOr(operand(0), operand(2));
    }
    Value *chosen = builder_.CreateAnd(operand(0), operand(1));
    return builder_.CreateOr(chosen,
                             builder_.CreateAnd(builder_.CreateNot(operand(0)), operand(2)));
  }

  void connect_phi(PHINode &phi) {
    FixedVectorType *type = piece_type(&phi);
    const Pieces pieces = pieces_[&phi];
    for (const auto &[index, piece] : enumerate(pieces)) {
      for (const auto &[incoming, block] : zip(phi.incoming_values(), phi.blocks())) {
        cast<PHINode>(piece)->addIncoming(piece_of(incoming, index * type->getNumElements(), type),
                                          block);
      }
    }
  }

  Value *to_flags(Value *piece) {
    return unit_.has_mask_registers() ? piece : builder_.CreateIsNeg(piece);
  }

  /// A mask's bits as an integer. If its users only test for no bit or for all, the pieces are
  /// merged first, and the result is right for that test alone.
  Value *to_bits(const Pieces &pieces, const Instruction &cast) {
    using namespace PatternMatch;
    const auto only_compared_with = [&](auto constant) {
      return all_of(cast.users(), [&](const User *user) {
        ICmpInst::Predicate predicate{};
        return match(user, m_ICmp(predicate, m_Value(), constant)) &&
               ICmpInst::isEquality(predicate);
      });
    };
    const unsigned lanes = element_count(pieces[0]->getType());
    const auto bits_of = [&](Value *piece) {
      return builder_.CreateBitCast(to_flags(piece), builder_.getIntNTy(lanes));
    };
    if (only_compared_with(m_Zero())) {
      return builder_.CreateZExt(bits_of(builder_.CreateOr(pieces)), cast.getType());
    }
    if (only_compared_with(m_AllOnes())) {
      return builder_.CreateNot(builder_.CreateZExt(
          builder_.CreateNot(bits_of(builder_.CreateAnd(pieces))), cast.getType()));
    }
    Value *bits = ConstantInt::get(cast.getType(), 0);
    for (const auto &[index, piece] : enumerate(pieces)) {
      bits = builder_.CreateOr(
          builder_.CreateShl(builder_.CreateZExt(bits_of(piece), cast.getType()), index * lanes),
          bits);
    }
    return bits;
  }

  /// `count` lanes of a mask, in the form that suits an operation on elements of `bits` bits.
  Value *flags_for(const Pieces &pieces, unsigned first, unsigned count, unsigned bits) {
    const unsigned lanes = element_count(pieces[0]->getType());
    Value *joined = pieces[first / lanes];
    if (count > lanes) {
      joined = concatenateVectors(builder_, ArrayRef(pieces).slice(first / lanes, count / lanes));
    } else if (count < lanes) {
      joined = slice(builder_, joined, first % lanes, count);
    }
    if (!unit_.has_mask_registers() && bits != 0) {
      joined = builder_.CreateSExtOrTrunc(joined, joined->getType()->getWithNewBitWidth(bits));
    }
    return to_flags(joined);
  }

  static bool is_block_access(const Instruction &user) {
    const auto *call = dyn_cast<IntrinsicInst>(&user);
    return call && (call->getIntrinsicID() == Intrinsic::masked_load ||
                    call->getIntrinsicID() == Intrinsic::masked_store);
  }

  /// `user` for the lanes of `type`, from `first` on.
  Value *narrow_user(Instruction &user, FixedVectorType *type, unsigned first, Value *flags) {
    const auto operand = [&](unsigned index) {
      return slice(builder_, user.getOperand(index), first, type->getNumElements());
    };
    if (isa<SelectInst>(user)) {
      return builder_.CreateSelect(flags, operand(1), operand(2), "", &user);
    }
    if (const auto *conversion = dyn_cast<CastInst>(&user)) {
      return builder_.CreateCast(conversion->getOpcode(), flags, type);
    }
    const bool stores = user.getType()->isVoidTy();
    Value *address =
        builder_.CreateConstGEP1_32(type->getElementType(), user.getOperand(stores ? 1 : 0), first);
    return stores ? builder_.CreateMaskedStore(operand(0), address, Align(1), flags)
                  : builder_.CreateMaskedLoad(type, address, Align(1), flags, operand(3));
  }

  void connect_user(Use &use) {
    auto &user = *cast<Instruction>(use.getUser());
    const Pieces pieces = pieces_[use.get()];
    builder_.SetInsertPoint(&user);
    if (isa<BitCastInst>(user) && user.getType()->isIntegerTy()) {
      user.replaceAllUsesWith(to_bits(pieces, user));
      return;
    }
    Type *data = (user.getType()->isVoidTy() ? user.getOperand(0) : &user)->getType();
    const unsigned bits = data_bits(user);
    const unsigned lanes = element_count(use->getType());
    if (bits == 0 || !(isa<SelectInst, SExtInst, ZExtInst, UIToFPInst, SIToFPInst>(user) ||
                       is_block_access(user))) {
      use.set(flags_for(pieces, 0, lanes, bits));
      return;
    }
    const unsigned count = std::min(unit_.register_bits() / bits, lanes);
    Pieces results;
    for (unsigned first = 0; first < lanes; first += count) {
      results.push_back(narrow_user(user, FixedVectorType::get(data->getScalarType(), count), first,
                                    flags_for(pieces, first, count, bits)));
    }
    if (!user.use_empty()) {
      user.replaceAllUsesWith(results.size() == 1 ? results[0]
                                                  : concatenateVectors(builder_, results));
    }
    user.eraseFromParent();
  }

  IRBuilder<> builder_;
  const VectorUnit &unit_;
  SmallVector<Instruction *> masks_;
  EquivalenceClasses<Instruction *> webs_;
  /// For the leader of each web.
  DenseMap<Instruction *, unsigned> compared_bits_;
  DenseMap<Value *, Pieces> pieces_;
};

} // namespace

void legalize_masks(Function &function, const VectorUnit &unit) {
  EliminateUnreachableBlocks(function);
  freeze_mask_parameters(function);
  shuffle_masks_as_integers(function);
  MaskLegalizer(function, unit).run();
}

} // namespace cpudev::compiler
