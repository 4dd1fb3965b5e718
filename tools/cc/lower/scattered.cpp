#include "scattered.hpp"

#include "address_space.hpp"
#include "control.hpp"
#include "lane_by_lane.hpp"

#include <llvm/ADT/MapVector.h>
#include <llvm/Analysis/ValueTracking.h>

namespace cpudev::cc {
using namespace llvm;

namespace {

/// Each lane's address is `base + index * scale`, with a signed index. One of 32 bits takes half
/// the registers and instructions that pointers would.
struct Addresses {
  Value *base = nullptr;
  Value *index = nullptr;
  uint64_t scale = 1;
};

using Terms = MapVector<Value *, APInt>;

/// Strips from `pointer` all the steps that differ between lanes.
Value *collect_terms(const LaneValues &values, Value *pointer, Terms &terms, APInt &constant) {
  auto *step = dyn_cast<GetElementPtrInst>(pointer);
  if (!step || values.shape(step).is_uniform()) {
    return pointer;
  }
  step->collectOffset(step->getDataLayout(), 64, terms, constant);
  return collect_terms(values, step->getPointerOperand(), terms, constant);
}

/// The index of a lone term, in 32 bits if it fits. May move the base to make it fit.
Value *narrow_index(LaneValues &values, Value *term, Addresses &addresses) {
  LaneBuilder &builder = values.builder();
  Type *narrow = builder.widened(builder.getInt32Ty());
  if (ComputeMaxSignificantBits(term, builder.layout()) <= 32) {
    return builder.CreateSExtOrTrunc(values.vector(term), narrow);
  }
  const auto *extension = dyn_cast<ZExtInst>(term);
  if (!extension || !extension->getSrcTy()->isIntegerTy(32)) {
    return values.vector(term);
  }
  Value *index = builder.CreateTrunc(values.vector(term), narrow);
  if (extension->hasNonNeg()) {
    return index;
  }
  constexpr uint64_t half = uint64_t{1} << 31;
  addresses.base = builder.CreatePtrAdd(addresses.base, builder.getInt64(half * addresses.scale));
  return builder.CreateXor(index, half);
}

Addresses split_address(LaneValues &values, Value *pointer) {
  LaneBuilder &builder = values.builder();
  Terms terms;
  APInt constant(64, 0);
  Value *root = collect_terms(values, pointer, terms, constant);
  const Shape root_shape = values.shape(root);
  if (!root_shape.is_exact()) {
    return {};
  }
  Addresses addresses{builder.CreatePtrAdd(values.base(root), builder.getInt(constant))};
  terms.remove_if([&](const auto &term) {
    if (!values.shape(term.first).is_uniform()) {
      return false;
    }
    Value *index = builder.CreateSExtOrTrunc(values.base(term.first), builder.getInt64Ty());
    addresses.base =
        builder.CreatePtrAdd(addresses.base, builder.CreateMul(index, builder.getInt(term.second)));
    return true;
  });

  const bool small =
      pointer->getType()->getPointerAddressSpace() == space::local_memory || isa<AllocaInst>(root);
  if (terms.size() == 1 && root_shape.stride == 0 && !small) {
    addresses.scale = terms.front().second.getZExtValue();
    addresses.index = narrow_index(values, terms.front().first, addresses);
    return addresses;
  }
  uint64_t scale_bits = root_shape.stride | 8;
  for (const auto &[term, scale] : terms) {
    scale_bits |= scale.getZExtValue();
  }
  const unsigned shift = countr_zero(scale_bits);
  addresses.scale = uint64_t{1} << shift;
  Type *integer = builder.getIntNTy(small ? 32 : 64);
  addresses.index = builder.steps(integer, root_shape.stride >> shift);
  for (const auto &[term, scale] : terms) {
    Value *index = builder.CreateSExtOrTrunc(values.vector(term), builder.widened(integer));
    Value *factor = ConstantInt::getSigned(index->getType(), scale.getSExtValue() >> shift);
    addresses.index = builder.CreateAdd(builder.CreateMul(index, factor), addresses.index);
  }
  return addresses;
}

/// `index` is a vector, or one lane of it.
Value *address_at(LaneBuilder &builder, const Addresses &addresses, Value *index) {
  if (!addresses.base) {
    return index;
  }
  return builder.CreateGEP(ArrayType::get(builder.getInt8Ty(), addresses.scale), addresses.base,
                           index);
}

Addresses find_addresses(LaneValues &values, Value *pointer) {
  Addresses addresses = split_address(values, pointer);
  if (!addresses.base) {
    addresses.index = values.vector(pointer);
  }
  return addresses;
}

/// Sends inactive lanes to the address of an active one, so that all can load without a branch.
Value *redirect_inactive(LaneBuilder &builder, Value *index, Value *mask) {
  if (!mask) {
    return index;
  }
  Value *lane =
      builder.CreateBinaryIntrinsic(Intrinsic::cttz, builder.mask_bits(mask), builder.getTrue());
  return builder.blend(mask, index, builder.splat(builder.CreateExtractElement(index, lane)));
}

} // namespace

Value *gather(LaneValues &values, LoadInst &load, Value *mask) {
  LaneBuilder &builder = values.builder();
  Type *type = load.getType();
  Type *wide = builder.widened(type);
  const Addresses addresses = find_addresses(values, load.getPointerOperand());
  if (builder.unit().can_gather(type)) {
    return builder.CreateMaskedGather(wide, address_at(builder, addresses, addresses.index),
                                      load.getAlign(), mask, Constant::getNullValue(wide));
  }
  // A vector that fits a register is moved as one integer.
  const uint64_t bits = builder.layout().getTypeSizeInBits(type);
  if (type->isVectorTy() && !type->isPtrOrPtrVectorTy() &&
      (bits == 16 || bits == 32 || bits == 64)) {
    type = builder.getIntNTy(bits);
  }
  Value *index = redirect_inactive(builder, addresses.index, mask);
  SmallVector<Value *> loaded;
  for (unsigned lane = 0; lane < builder.lanes(); ++lane) {
    Value *address = address_at(builder, addresses, builder.CreateExtractElement(index, lane));
    loaded.push_back(builder.CreateAlignedLoad(type, address, load.getAlign()));
  }
  if (type->isVectorTy()) {
    return builder.concatenate(loaded);
  }
  Value *result = PoisonValue::get(builder.widened(type));
  for (const auto &[lane, element] : enumerate(loaded)) {
    result = builder.CreateInsertElement(result, element, lane);
  }
  return builder.CreateBitCast(result, wide);
}

void scatter(LaneValues &values, StoreInst &store, Value *mask) {
  LaneBuilder &builder = values.builder();
  Type *type = store.getValueOperand()->getType();
  const bool has_instruction = builder.unit().can_gather(type);
  if (mask && !has_instruction) {
    run_lane_by_lane(values, store, mask);
    return;
  }
  const Addresses addresses = find_addresses(values, store.getPointerOperand());
  Value *stored = values.vector(store.getValueOperand());
  if (has_instruction) {
    builder.CreateMaskedScatter(stored, address_at(builder, addresses, addresses.index),
                                store.getAlign(), mask);
    return;
  }
  const unsigned count = element_count(type);
  for (unsigned lane = 0; lane < builder.lanes(); ++lane) {
    Value *index = builder.CreateExtractElement(addresses.index, lane);
    builder.CreateAlignedStore(type->isVectorTy() ? builder.slice(stored, lane * count, count)
                                                  : builder.CreateExtractElement(stored, lane),
                               address_at(builder, addresses, index), store.getAlign());
  }
}

} // namespace cpudev::cc
