#include "codegen/expand_gathers.hpp"

#include "ir/structured_control.hpp"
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

/// Intel's CPUs do not forward the upper half of a 64-byte store to a load. Volatile keeps the
/// code generator from joining the halves again.
void store_forwardable(IRBuilderBase &builder, Value *vector, AllocaInst *memory) {
  Type *element = vector->getType()->getScalarType();
  const unsigned lanes = element_count(vector->getType());
  const unsigned at_once =
      std::min<uint64_t>(lanes, 32 / memory->getDataLayout().getTypeStoreSize(element));
  for (unsigned first = 0; first < lanes; first += at_once) {
    builder.CreateStore(slice(builder, vector, first, at_once),
                        builder.CreateConstGEP1_32(element, memory, first), true);
  }
}

AllocaInst *put_on_stack(IRBuilder<> &builder, Value *indices) {
  AllocaInst *memory = add_variable(builder, indices->getType());
  // The store follows the definition, which may be outside the gather's loop.
  auto *definition = dyn_cast<Instruction>(indices);
  IRBuilder<> early(builder.GetInsertBlock(), builder.GetInsertPoint());
  if (const auto after = definition ? definition->getInsertionPointAfterDef() : std::nullopt) {
    early.SetInsertPoint(*after);
  }
  store_forwardable(early, indices, memory);
  return memory;
}

/// A vector of the scalars that `element_of` builds.
Value *assemble(IRBuilderBase &builder, FixedVectorType &type,
                function_ref<Value *(unsigned)> element_of) {
  Type *element = type.getElementType();
  const unsigned lanes = type.getNumElements();
  const uint64_t bytes = builder.GetInsertBlock()->getDataLayout().getTypeStoreSize(element);
  // Short chains of insertions overlap, where one long one would not.
  const unsigned piece_lanes = std::min<uint64_t>(lanes, 16 / bytes);
  SmallVector<Value *> pieces(lanes / piece_lanes,
                              PoisonValue::get(FixedVectorType::get(element, piece_lanes)));
  for (unsigned lane = 0; lane < lanes; ++lane) {
    Value *&piece = pieces[lane / piece_lanes];
    piece = builder.CreateInsertElement(piece, element_of(lane), lane % piece_lanes);
  }
  return pieces.size() == 1 ? pieces[0] : concatenateVectors(builder, pieces);
}

/// `mask` has an active lane. Null stands for all lanes.
Value *load_separately(IRBuilder<> &builder, IntrinsicInst &gather, Value *mask) {
  Value *index = gather.getArgOperandUse(0);
  auto *step = dyn_cast<GetElementPtrInst>(index);
  if (step && step->getNumIndices() == 1 && !step->getPointerOperandType()->isVectorTy()) {
    index = step->getOperandUse(1);
  } else {
    step = nullptr;
  }
  const bool is_unsigned = step && isa<ZExtInst>(index);
  if (step && isa<ZExtInst, SExtInst>(index)) {
    const uint64_t bits = cast<CastInst>(index)->getSrcTy()->getScalarSizeInBits();
    index =
        bits >= 8 && isPowerOf2_64(bits) ? cast<CastInst>(index)->getOperandUse(0).get() : index;
  }
  if (mask) {
    index = redirect_inactive(builder, index, mask);
  }
  AllocaInst *indices = isa<Constant>(index) ? nullptr : put_on_stack(builder, index);

  Type *index_type = index->getType()->getScalarType();
  return assemble(builder, *cast<FixedVectorType>(gather.getType()), [&](unsigned lane) {
    Value *address =
        indices
            ? builder.CreateLoad(index_type, builder.CreateConstGEP1_32(index_type, indices, lane))
            : builder.CreateExtractElement(index, lane);
    if (step) {
      address =
          builder.CreateGEP(step->getSourceElementType(), step->getPointerOperand(),
                            builder.CreateIntCast(address, builder.getInt64Ty(), !is_unsigned));
    }
    return builder.CreateAlignedLoad(gather.getType()->getScalarType(), address, Align(1));
  });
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
  for (Instruction &instruction : instructions(function)) {
    auto *call = dyn_cast<IntrinsicInst>(&instruction);
    if (call && call->getIntrinsicID() == Intrinsic::masked_gather) {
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
