#include "finish.hpp"

#include "address_space.hpp"
#include "division.hpp"

#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/LowerAtomic.h>

namespace cpudev::cc {
using namespace llvm;

namespace {

/// One thread runs a whole group, so nothing else touches its local memory.
void lower_local_atomics(Function &function) {
  for (Instruction &instruction : make_early_inc_range(instructions(function))) {
    if (auto *update = dyn_cast<AtomicRMWInst>(&instruction)) {
      if (update->getPointerAddressSpace() == space::local_memory) {
        lowerAtomicRMWInst(update);
      }
    } else if (auto *exchange = dyn_cast<AtomicCmpXchgInst>(&instruction)) {
      if (exchange->getPointerAddressSpace() == space::local_memory) {
        lowerAtomicCmpXchgInst(exchange);
      }
    }
  }
}

bool is_mask(const Value &value) {
  return value.getType()->isVectorTy() && value.getType()->isIntOrIntVectorTy(1);
}

/// Without mask registers, the code generator packs a mask into narrow lanes wherever it passes
/// from block to block, and unpacks it at each use. As 32-bit lanes it passes as it is.
void carry_masks_as_integers(Function &function) {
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
  const auto integer_type = [](const Value *mask) {
    return mask->getType()->getWithNewBitWidth(32);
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

void finish_function(Function &function, const VectorUnit &unit) {
  lower_local_atomics(function);
  guard_divisions(function);
  if (!unit.has_mask_registers()) {
    carry_masks_as_integers(function);
  }
}

} // namespace cpudev::cc
