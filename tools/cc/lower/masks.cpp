#include "masks.hpp"

#include "lanes.hpp"

#include <llvm/ADT/EquivalenceClasses.h>
#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

namespace cpudev::cc {
using namespace llvm;

namespace {

bool is_mask(const Value &value) {
  return value.getType()->isVectorTy() && value.getType()->isIntOrIntVectorTy(1);
}

bool combines_masks(const Instruction &mask) {
  return isa<PHINode, SelectInst, FreezeInst>(mask) || mask.isBitwiseLogicOp();
}

/// Cuts each mask into pieces that match one register of the values that were compared.
class MaskSplitter {
public:
  MaskSplitter(Function &function, const VectorUnit &unit)
      : builder_(function.getContext()), unit_(unit) {
    for (BasicBlock *block : ReversePostOrderTraversal<Function *>(&function)) {
      append_range(masks_, make_pointer_range(make_filter_range(*block, is_mask)));
    }
  }

  void split() {
    choose_piece_lanes();
    erase_if(masks_, [this](Instruction *mask) {
      return !isPowerOf2_32(element_count(mask->getType())) ||
             element_count(mask->getType()) <= piece_lanes(mask);
    });
    for (Instruction *mask : masks_) {
      builder_.SetInsertPoint(isa<PHINode>(mask) ? mask : mask->getNextNode());
      SmallVector<Value *, 4> pieces;
      for (unsigned piece = 0; piece * piece_lanes(mask) < element_count(mask->getType());
           ++piece) {
        pieces.push_back(make_piece(*mask, piece));
      }
      pieces_[mask] = std::move(pieces);
    }
    erase_if(masks_, [](const Instruction *mask) { return !is_rebuilt(*mask); });
    for (Instruction *mask : masks_) {
      connect(*mask);
    }
    for (Instruction *mask : masks_) {
      mask->replaceAllUsesWith(PoisonValue::get(mask->getType()));
      mask->eraseFromParent();
    }
  }

private:
  static bool is_rebuilt(const Instruction &mask) {
    return combines_masks(mask) || isa<CmpInst>(mask);
  }

  void choose_piece_lanes() {
    for (Instruction *mask : masks_) {
      families_.insert(mask);
      for (Value *operand : mask->operand_values()) {
        const bool joined = combines_masks(*mask) || (isa<CmpInst>(mask) && is_mask(*operand));
        if (joined && isa<Instruction>(operand) && is_mask(*operand)) {
          families_.unionSets(mask, cast<Instruction>(operand));
        }
      }
    }
    for (Instruction *mask : make_filter_range(masks_, IsaPred<CmpInst>)) {
      unsigned &bits = compared_bits_[families_.getLeaderValue(mask)];
      Type *compared = mask->getOperand(0)->getType()->getScalarType();
      bits =
          std::max<uint64_t>(bits, PowerOf2Ceil(mask->getDataLayout().getTypeSizeInBits(compared)));
    }
  }

  unsigned piece_lanes(Instruction *mask) const {
    const unsigned bits = compared_bits_.lookup(families_.getLeaderValue(mask));
    return unit_.register_bits() / (bits < 8 ? 32 : std::min(bits, 64U));
  }

  Value *piece_of(Value *value, unsigned piece, unsigned lanes) {
    if (!value->getType()->isVectorTy()) {
      return value;
    }
    const auto found = pieces_.find(value);
    return found != pieces_.end()
               ? found->second[piece]
               : builder_.CreateShuffleVector(value, createSequentialMask(piece * lanes, lanes, 0));
  }

  Value *make_piece(Instruction &mask, unsigned piece) {
    const unsigned lanes = piece_lanes(&mask);
    Type *type = FixedVectorType::get(builder_.getInt1Ty(), lanes);
    if (isa<PHINode>(mask)) {
      return builder_.CreatePHI(type, mask.getNumOperands());
    }
    if (!is_rebuilt(mask)) {
      return piece_of(&mask, piece, lanes);
    }
    Instruction *copy = mask.clone();
    copy->mutateType(type);
    for (Use &operand : copy->operands()) {
      operand.set(piece_of(operand, piece, lanes));
    }
    return builder_.Insert(copy);
  }

  void connect(Instruction &mask) {
    const SmallVector<Value *, 4> pieces = pieces_[&mask];
    if (const auto *phi = dyn_cast<PHINode>(&mask)) {
      for (const auto &[index, piece] : enumerate(pieces)) {
        for (const auto &[incoming, block] : zip(phi->incoming_values(), phi->blocks())) {
          cast<PHINode>(piece)->addIncoming(piece_of(incoming, index, piece_lanes(&mask)), block);
        }
      }
    }
    // Joined in the user's own block, where the code generator takes them apart again for nothing.
    for (Use &use : make_early_inc_range(mask.uses())) {
      auto *user = cast<Instruction>(use.getUser());
      if (!pieces_.contains(user) || !is_rebuilt(*user)) {
        builder_.SetInsertPoint(user);
        use.set(concatenateVectors(builder_, pieces));
      }
    }
  }

  IRBuilder<> builder_;
  const VectorUnit &unit_;
  SmallVector<Instruction *> masks_;
  /// Masks that are combined with one another are cut alike.
  EquivalenceClasses<Instruction *> families_;
  DenseMap<Instruction *, unsigned> compared_bits_;
  DenseMap<Value *, SmallVector<Value *, 4>> pieces_;
};

/// Without mask registers, a compare fills a whole register, and can pass between blocks as it is.
void carry_masks_as_integers(Function &function, const VectorUnit &unit) {
  SmallVector<Instruction *> masks;
  for (Instruction &instruction : instructions(function)) {
    if (is_mask(instruction) &&
        (isa<PHINode>(instruction) || instruction.isUsedOutsideOfBlock(instruction.getParent()) ||
         any_of(instruction.users(), IsaPred<PHINode>))) {
      masks.push_back(&instruction);
    }
  }
  DenseMap<Value *, Value *> integers;
  IRBuilder<> builder(function.getContext());
  const auto integer_type = [&](const Value *mask) {
    const unsigned bits = unit.register_bits() / bit_ceil(element_count(mask->getType()));
    return mask->getType()->getWithNewBitWidth(std::clamp(bits, 8U, 64U));
  };
  for (Instruction *mask : masks) {
    builder.SetInsertPoint(isa<PHINode>(mask) ? mask : mask->getNextNode());
    integers[mask] = isa<PHINode>(mask)
                         ? builder.CreatePHI(integer_type(mask), mask->getNumOperands())
                         : builder.CreateSExt(mask, integer_type(mask));
  }
  for (Instruction *mask : masks) {
    if (const auto *phi = dyn_cast<PHINode>(mask)) {
      for (const auto &[incoming, block] : zip(phi->incoming_values(), phi->blocks())) {
        Value *integer = isa<Constant>(incoming) ? builder.CreateSExt(incoming, integer_type(mask))
                                                 : integers.lookup(incoming);
        cast<PHINode>(integers[mask])->addIncoming(integer, block);
      }
    }
    SmallDenseMap<BasicBlock *, Value *> by_block;
    for (Use &use : make_early_inc_range(mask->uses())) {
      auto *user = cast<Instruction>(use.getUser());
      BasicBlock *block = user->getParent();
      if (isa<PHINode>(user) || (block == mask->getParent() && !isa<PHINode>(mask))) {
        continue;
      }
      Value *&local = by_block[block];
      if (!local) {
        builder.SetInsertPoint(block, block->getFirstInsertionPt());
        local = builder.CreateIsNeg(integers[mask]);
      }
      use.set(local);
    }
  }
  for (Instruction *mask : make_filter_range(masks, IsaPred<PHINode>)) {
    mask->replaceAllUsesWith(PoisonValue::get(mask->getType()));
    mask->eraseFromParent();
  }
}

} // namespace

void legalize_masks(Function &function, const VectorUnit &unit) {
  EliminateUnreachableBlocks(function);
  MaskSplitter(function, unit).split();
  if (!unit.has_mask_registers()) {
    carry_masks_as_integers(function, unit);
  }
}

} // namespace cpudev::cc
