#include "transforms/interleave_arrays.hpp"

#include "analysis/private_memory.hpp"
#include "analysis/shapes.hpp"
#include "transforms/interleave_webs.hpp"

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/Utils/Local.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

namespace cpudev::compiler {
using namespace llvm;

namespace {

struct ArrayUses {
  SmallVector<GetElementPtrInst *> steps;
  SmallVector<Instruction *> accesses;
  /// Initialisers, mostly.
  SmallSetVector<MemIntrinsic *, 2> bulk_accesses;
  /// All the offsets and lengths, or-ed together.
  uint64_t offset_bits = 0;
  uint64_t element_size = 0;
};

bool note_step(GetElementPtrInst &step, ArrayUses &uses) {
  MapVector<Value *, APInt> terms;
  APInt constant(64, 0);
  if (!step.collectOffset(step.getDataLayout(), 64, terms, constant)) {
    return false;
  }
  uses.offset_bits |= constant.getZExtValue();
  for (const auto &[index, scale] : terms) {
    uses.offset_bits |= scale.getZExtValue();
  }
  uses.steps.push_back(&step);
  return true;
}

bool note_access(Instruction &access, ArrayUses &uses) {
  const uint64_t size = access.getDataLayout().getTypeStoreSize(getLoadStoreType(&access));
  uses.accesses.push_back(&access);
  const uint64_t before = std::exchange(uses.element_size, size);
  return isPowerOf2_64(size) && (before == 0 || before == size);
}

bool collect_uses(Value &pointer, ArrayUses &uses) {
  return all_of(pointer.uses(), [&](const Use &use) {
    auto *user = cast<Instruction>(use.getUser());
    if (auto *step = dyn_cast<GetElementPtrInst>(user)) {
      return note_step(*step, uses) && collect_uses(*step, uses);
    }
    if (isa<MemSetInst, MemCpyInst>(user)) {
      const auto *length = dyn_cast<ConstantInt>(cast<MemIntrinsic>(user)->getLength());
      uses.bulk_accesses.insert(cast<MemIntrinsic>(user));
      uses.offset_bits |= length ? length->getZExtValue() : 0;
      return length && !length->isZero();
    }
    const bool addresses =
        isa<LoadInst>(user) ||
        (isa<StoreInst>(user) && use.getOperandNo() == StoreInst::getPointerOperandIndex());
    return addresses && note_access(*user, uses);
  });
}

void expand_to_loop(MemIntrinsic &bulk, uint64_t element_size) {
  IRBuilder<> builder(&bulk);
  const uint64_t count = cast<ConstantInt>(bulk.getLength())->getZExtValue() / element_size;
  const auto [inside, index] = SplitBlockAndInsertSimpleForLoop(builder.getInt64(count), &bulk);
  builder.SetInsertPoint(inside);
  const unsigned unit = std::min<uint64_t>(element_size, 4) * 8;
  Type *element = builder.getIntNTy(unit);
  if (element_size > 4) {
    element = FixedVectorType::get(element, element_size / 4);
  }
  Value *value = nullptr;
  if (const auto *fill = dyn_cast<MemSetInst>(&bulk)) {
    value =
        builder.CreateBitCast(builder.CreateVectorSplat(element_size, fill->getValue()), element);
  } else {
    Value *source =
        builder.CreateInBoundsGEP(element, cast<MemCpyInst>(bulk).getRawSource(), index);
    value = builder.CreateAlignedLoad(element, source, Align(1));
  }
  builder.CreateAlignedStore(value, builder.CreateInBoundsGEP(element, bulk.getRawDest(), index),
                             Align(1));
  bulk.eraseFromParent();
}

} // namespace

uint64_t interleave_variable(AllocaInst &variable, Value *items) {
  ArrayUses uses;
  if (!collect_uses(variable, uses) || uses.element_size == 0 ||
      uses.offset_bits % uses.element_size != 0) {
    return 0;
  }
  if (!uses.bulk_accesses.empty()) {
    for (MemIntrinsic *bulk : uses.bulk_accesses) {
      expand_to_loop(*bulk, uses.element_size);
    }
    return interleave_variable(variable, items);
  }
  for (GetElementPtrInst *step : uses.steps) {
    IRBuilder<> builder(step);
    Value *offset = emitGEPOffset(&builder, variable.getDataLayout(), step);
    // LLVM splits `a[i - k]` into steps of which the first may be far out of bounds.
    GetElementPtrInst *scaled = GetElementPtrInst::Create(
        builder.getInt8Ty(), step->getPointerOperand(), {builder.CreateMul(offset, items)});
    scaled->setIsInBounds(step->isInBounds());
    step->replaceAllUsesWith(builder.Insert(scaled));
    step->eraseFromParent();
  }
  const Align alignment = commonAlignment(variable.getAlign(), uses.element_size);
  for (Instruction *access : uses.accesses) {
    if (auto *load = dyn_cast<LoadInst>(access)) {
      load->setAlignment(alignment);
    } else {
      cast<StoreInst>(access)->setAlignment(alignment);
    }
  }
  return uses.element_size;
}

void interleave_arrays(Function &function, unsigned lanes) {
  LLVMContext &context = function.getContext();
  for (AllocaInst *variable : private_variables(function)) {
    if (variable->hasMetadata(stride_metadata)) {
      continue;
    }
    const uint64_t stride =
        interleave_variable(*variable, ConstantInt::get(Type::getInt64Ty(context), lanes));
    if (stride != 0) {
      variable->setMetadata(stride_metadata, stride_hint(context, static_cast<int64_t>(stride)));
    }
  }
  interleave_remaining_webs(function, lanes);
}

} // namespace cpudev::compiler
