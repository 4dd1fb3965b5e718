#include "checks/accesses.hpp"

#include "analysis/aliasing.hpp"
#include "checks/check_calls.hpp"
#include "ir/types.hpp"

#include <llvm/IR/IntrinsicInst.h>

namespace cpudev::compiler {
using namespace llvm;

namespace {

CheckedAccess typed_access(Instruction &access, Value *pointer, Type *type, Align alignment,
                           uint32_t flags, AtomicOrdering order) {
  const uint64_t size = access.getDataLayout().getTypeStoreSize(type);
  flags |= order != AtomicOrdering::NotAtomic ? CheckSite::is_atomic : 0U;
  flags |= (flags & CheckSite::reads) != 0 && isAcquireOrStronger(order) ? CheckSite::acquires : 0U;
  flags |=
      (flags & CheckSite::writes) != 0 && isReleaseOrStronger(order) ? CheckSite::releases : 0U;
  // More than the type's own alignment is what a compiler has inferred, and no rule of the source.
  return {pointer, ConstantInt::get(Type::getInt64Ty(access.getContext()), size), flags,
          std::min(alignment, Align(bit_ceil(size)))};
}

} // namespace

SmallVector<CheckedAccess, 2> accesses_of(Instruction &instruction) {
  constexpr uint32_t updates = CheckSite::reads | CheckSite::writes;
  if (is_check(instruction)) {
    return {};
  }
  if (auto *load = dyn_cast<LoadInst>(&instruction)) {
    return {typed_access(*load, load->getPointerOperand(), load->getType(), load->getAlign(),
                         CheckSite::reads, load->getOrdering())};
  }
  if (auto *store = dyn_cast<StoreInst>(&instruction)) {
    return {typed_access(*store, store->getPointerOperand(), store->getValueOperand()->getType(),
                         store->getAlign(), CheckSite::writes, store->getOrdering())};
  }
  if (auto *update = dyn_cast<AtomicRMWInst>(&instruction)) {
    return {typed_access(*update, update->getPointerOperand(), update->getType(),
                         update->getAlign(), updates, update->getOrdering())};
  }
  if (auto *swap = dyn_cast<AtomicCmpXchgInst>(&instruction)) {
    return {typed_access(*swap, swap->getPointerOperand(), swap->getNewValOperand()->getType(),
                         swap->getAlign(), updates, swap->getSuccessOrdering())};
  }
  SmallVector<CheckedAccess, 2> accesses;
  if (auto *copy = dyn_cast<MemTransferInst>(&instruction)) {
    accesses.push_back(
        {copy->getRawSource(), copy->getLength(), CheckSite::reads | CheckSite::is_bulk, Align()});
  }
  if (auto *bulk = dyn_cast<MemIntrinsic>(&instruction)) {
    accesses.push_back(
        {bulk->getRawDest(), bulk->getLength(), CheckSite::writes | CheckSite::is_bulk, Align()});
  }
  return accesses;
}

bool is_in_group_column(const Value *pointer) {
  const auto *object = dyn_cast<Instruction>(object_of(pointer));
  return object && called_intrinsic(*object) == ItemIntrinsic::GroupColumn;
}

Type *words_type(Type *type, const DataLayout &layout) {
  if (type->isAggregateType() || type->isTargetExtTy() || !layout.typeSizeEqualsStoreSize(type)) {
    return nullptr;
  }
  const uint64_t bits = layout.getTypeSizeInBits(type);
  const uint64_t word_bits = bits <= 64 ? bits : MinAlign(bits, 64);
  Type *word = Type::getIntNTy(type->getContext(), word_bits);
  return bits == word_bits ? word : FixedVectorType::get(word, bits / word_bits);
}

SmallVector<Value *> split_into_words(IRBuilderBase &builder, Value *value) {
  const DataLayout &layout = builder.GetInsertBlock()->getDataLayout();
  if (value->getType()->isPtrOrPtrVectorTy()) {
    value = builder.CreatePtrToInt(value, layout.getIntPtrType(value->getType()));
  }
  Value *all = builder.CreateBitCast(value, words_type(value->getType(), layout));
  if (!all->getType()->isVectorTy()) {
    return {all};
  }
  SmallVector<Value *> words;
  for (unsigned index = 0; index < element_count(all->getType()); ++index) {
    words.push_back(builder.CreateExtractElement(all, index));
  }
  return words;
}

} // namespace cpudev::compiler
