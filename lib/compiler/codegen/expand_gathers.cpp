#include "codegen/expand_gathers.hpp"

#include "ir/types.hpp"
#include "ir/vector_operations.hpp"

#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

namespace cpudev::compiler {
using namespace llvm;

namespace {

/// In one function. More would cost seconds of compile time, and the instruction cache.
constexpr unsigned most_separate_loads = 400;

/// A vector of the scalars that `next_element` builds.
Value *assemble(IRBuilderBase &builder, FixedVectorType &type,
                function_ref<Value *()> next_element) {
  Type *element = type.getElementType();
  const unsigned lanes = type.getNumElements();
  const uint64_t bytes = builder.GetInsertBlock()->getDataLayout().getTypeStoreSize(element);
  // Short chains of insertions overlap, where one long one would not.
  const unsigned piece_lanes = std::min<uint64_t>(lanes, 16 / bytes);
  SmallVector<Value *> pieces(lanes / piece_lanes,
                              PoisonValue::get(FixedVectorType::get(element, piece_lanes)));
  for (unsigned lane = 0; lane < lanes; ++lane) {
    Value *&piece = pieces[lane / piece_lanes];
    piece = builder.CreateInsertElement(piece, next_element(), lane % piece_lanes);
  }
  return pieces.size() == 1 ? pieces[0] : concatenateVectors(builder, pieces);
}

/// Each lane's address, where a lane outside `mask` gets that of one within it. Null stands for all
/// lanes.
class LaneAddresses {
public:
  LaneAddresses(IRBuilder<> &builder, Value *pointers, Value *mask)
      : builder_(builder), indices_(builder, find_indices(pointers, mask)) {}

  Value *next() {
    if (!step_) {
      return indices_.next();
    }
    return builder_.CreateGEP(
        step_->getSourceElementType(), step_->getPointerOperand(),
        builder_.CreateIntCast(indices_.next(), builder_.getInt64Ty(), !is_unsigned_));
  }

private:
  Value *find_indices(Value *pointers, Value *mask) {
    Value *index = pointers;
    auto *step = dyn_cast<GetElementPtrInst>(pointers);
    if (step && step->getNumIndices() == 1 && !step->getPointerOperandType()->isVectorTy()) {
      step_ = step;
      index = step->getOperandUse(1);
    }
    if (step_ && isa<ZExtInst, SExtInst>(index)) {
      const uint64_t bits = cast<CastInst>(index)->getSrcTy()->getScalarSizeInBits();
      if (bits >= 8 && isPowerOf2_64(bits)) {
        is_unsigned_ = isa<ZExtInst>(index);
        index = cast<CastInst>(index)->getOperandUse(0);
      }
    }
    return mask ? redirect_inactive(builder_, index, mask) : index;
  }

  IRBuilder<> &builder_;
  GetElementPtrInst *step_ = nullptr;
  bool is_unsigned_ = false;
  LaneExtractor indices_;
};

Value *load_separately(IRBuilder<> &builder, IntrinsicInst &gather, Value *mask) {
  LaneAddresses addresses(builder, gather.getArgOperand(0), mask);
  return assemble(builder, *cast<FixedVectorType>(gather.getType()), [&] {
    return builder.CreateAlignedLoad(gather.getType()->getScalarType(), addresses.next(), Align(1));
  });
}

bool is_whole_scatter(const Instruction &instruction) {
  using namespace PatternMatch;
  return match(&instruction, m_Intrinsic<Intrinsic::masked_scatter>(m_Value(), m_Value(), m_Value(),
                                                                    m_AllOnes()));
}

void expand_scatter(IntrinsicInst &scatter) {
  IRBuilder<> builder(&scatter);
  LaneAddresses addresses(builder, scatter.getArgOperand(1), nullptr);
  Value *stored = scatter.getArgOperand(0);
  if (stored->getType()->isFPOrFPVectorTy()) {
    stored =
        builder.CreateBitCast(stored, VectorType::getInteger(cast<VectorType>(stored->getType())));
  }
  LaneExtractor values(builder, stored);
  for (unsigned lane = 0; lane < element_count(stored->getType()); ++lane) {
    Value *value = values.next();
    builder.CreateAlignedStore(value, addresses.next(), Align(1));
  }
  scatter.eraseFromParent();
}

void expand_gather(IntrinsicInst &gather) {
  IRBuilder<> builder(&gather);
  Value *mask = gather.getArgOperand(2);
  Value *otherwise = gather.getArgOperand(3);
  if (PatternMatch::match(mask, PatternMatch::m_AllOnes())) {
    gather.replaceAllUsesWith(load_separately(builder, gather, nullptr));
  } else {
    // LLVM's own vectorizer makes gathers whose mask may be empty.
    BasicBlock *before = gather.getParent();
    Value *bits = builder.CreateBitCast(mask, builder.getIntNTy(element_count(mask->getType())));
    Instruction *end = SplitBlockAndInsertIfThen(builder.CreateIsNotNull(bits), &gather, false);
    builder.SetInsertPoint(end);
    Value *loaded = load_separately(builder, gather, mask);
    loaded = isa<UndefValue>(otherwise) ? loaded : builder.CreateSelect(mask, loaded, otherwise);
    builder.SetInsertPoint(&gather);
    PHINode *result = builder.CreatePHI(gather.getType(), 2);
    result->addIncoming(otherwise, before);
    result->addIncoming(loaded, end->getParent());
    gather.replaceAllUsesWith(result);
  }
  gather.eraseFromParent();
}

} // namespace

void expand_gathers(Function &function, const VectorUnit &unit) {
  SmallVector<IntrinsicInst *> gathers;
  unsigned loads = 0;
  for (Instruction &instruction : make_early_inc_range(instructions(function))) {
    auto *call = dyn_cast<IntrinsicInst>(&instruction);
    if (call && is_whole_scatter(*call)) {
      expand_scatter(*call);
    } else if (call && call->getIntrinsicID() == Intrinsic::masked_gather) {
      gathers.push_back(call);
      loads += element_count(call->getType());
    }
  }
  const bool keeps_instructions = unit.has_fast_gather() || loads > most_separate_loads;
  for (IntrinsicInst *call : gathers) {
    if (!keeps_instructions || !unit.can_gather(*cast<VectorType>(call->getType()))) {
      expand_gather(*call);
    }
  }
}

} // namespace cpudev::compiler
