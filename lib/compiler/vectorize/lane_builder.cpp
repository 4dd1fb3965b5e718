#include "vectorize/lane_builder.hpp"

#include "ir/types.hpp"

#include <llvm/Analysis/VectorUtils.h>

namespace cpudev::compiler {
using namespace llvm;

namespace {

/// A vector such as uchar4 fits a 32-bit lane, where shifts take it apart more quickly than
/// shuffles.
bool packs_into_integer(const Type *element, unsigned count) {
  const uint64_t bits = element->getScalarSizeInBits();
  return element->isIntegerTy() && bits >= 8 && (bits * count == 16 || bits * count == 32);
}

/// A transposition by halves shares its steps among the components: n log n shuffles, not n^2.
bool transposes_by_halves(unsigned count) { return count >= 8 && count % 2 == 0; }

} // namespace

LaneBuilder::LaneBuilder(Function &function, unsigned lanes, const VectorUnit &unit)
    : IRBuilder(BasicBlock::Create(function.getContext(), "", &function)), lanes_(lanes),
      unit_(unit) {}

Type *LaneBuilder::widened(Type *type) const {
  if (type->isArrayTy()) {
    return ArrayType::get(widened(type->getArrayElementType()), type->getArrayNumElements());
  }
  if (type->isStructTy()) {
    return StructType::get(
        type->getContext(),
        to_vector(map_range(type->subtypes(), [this](Type *member) { return widened(member); })));
  }
  return FixedVectorType::get(type->getScalarType(), element_count(type) * lanes_);
}

Value *LaneBuilder::splat(Value *value) {
  Type *type = value->getType();
  if (type->isAggregateType()) {
    Value *result = PoisonValue::get(widened(type));
    for (unsigned member = 0; member < member_count(type); ++member) {
      result = CreateInsertValue(result, splat(CreateExtractValue(value, member)), member);
    }
    return result;
  }
  if (!type->isVectorTy()) {
    return CreateVectorSplat(lanes_, value);
  }
  if (Value *element = getSplatValue(value)) {
    return CreateVectorSplat(element_count(type) * lanes_, element);
  }
  SmallVector<int> order;
  for (unsigned index = 0; index < element_count(type) * lanes_; ++index) {
    order.push_back(static_cast<int>(index % element_count(type)));
  }
  return CreateShuffleVector(value, order);
}

Constant *LaneBuilder::steps(Type *integer, int64_t stride) const {
  SmallVector<Constant *> values;
  for (unsigned lane = 0; lane < lanes_; ++lane) {
    values.push_back(ConstantInt::getSigned(integer, stride * lane));
  }
  return ConstantVector::get(values);
}

Value *LaneBuilder::both(Value *mask, Value *condition) {
  // Not `and`, which would let in the poison of inactive lanes.
  return mask ? CreateLogicalAnd(mask, condition) : condition;
}

Value *LaneBuilder::or_all_lanes(Value *mask) {
  return mask ? mask : Constant::getAllOnesValue(widened(getInt1Ty()));
}

Value *LaneBuilder::mask_bits(Value *mask) {
  return CreateBitCast(or_all_lanes(mask), getIntNTy(lanes_));
}

Value *LaneBuilder::any_lane(Value *mask) { return CreateIsNotNull(mask_bits(mask)); }

Value *LaneBuilder::all_lanes(Value *mask) {
  return mask ? CreateICmpEQ(mask_bits(mask), Constant::getAllOnesValue(getIntNTy(lanes_)))
              : getTrue();
}

Value *LaneBuilder::stretch(Value *vector, unsigned times) {
  return times == 1 ? vector : CreateShuffleVector(vector, createReplicatedMask(times, lanes_));
}

Value *LaneBuilder::blend(Value *mask, Value *chosen, Value *otherwise) {
  Type *type = chosen->getType();
  if (!mask) {
    return chosen;
  }
  if (!type->isAggregateType()) {
    return CreateSelect(stretch(mask, element_count(type) / lanes_), chosen, otherwise);
  }
  Value *result = PoisonValue::get(type);
  for (unsigned member = 0; member < member_count(type); ++member) {
    Value *blended =
        blend(mask, CreateExtractValue(chosen, member), CreateExtractValue(otherwise, member));
    result = CreateInsertValue(result, blended, member);
  }
  return result;
}

Value *LaneBuilder::component(Value *wide, unsigned index) {
  Type *element = wide->getType()->getScalarType();
  const unsigned count = element_count(wide->getType()) / lanes_;
  if (count > 1 && packs_into_integer(element, count)) {
    const uint64_t bits = element->getScalarSizeInBits();
    Value *packed = CreateBitCast(CreateFreeze(wide), widened(getIntNTy(bits * count)));
    return CreateTrunc(CreateLShr(packed, bits * index), widened(element));
  }
  if (transposes_by_halves(count)) {
    Value *half = CreateShuffleVector(wide, createStrideMask(index % 2, 2, count / 2 * lanes_));
    return component(CreateFreeze(half), index / 2);
  }
  return CreateShuffleVector(wide, createStrideMask(index, count, lanes_));
}

Value *LaneBuilder::interleave(ArrayRef<Value *> components) {
  Type *element = components.front()->getType()->getScalarType();
  const unsigned count = components.size();
  if (count == 1 || (all_equal(components) && !packs_into_integer(element, count))) {
    return stretch(components.front(), count);
  }
  if (transposes_by_halves(count)) {
    SmallVector<Value *> halves[2];
    for (const auto &[index, part] : enumerate(components)) {
      halves[index % 2].push_back(part);
    }
    Value *even = CreateFreeze(interleave(halves[0]));
    return CreateShuffleVector(even, CreateFreeze(interleave(halves[1])),
                               createInterleaveMask(count / 2 * lanes_, 2));
  }
  if (!packs_into_integer(element, count)) {
    return CreateShuffleVector(concatenate(components), createInterleaveMask(lanes_, count));
  }
  const uint64_t bits = element->getScalarSizeInBits();
  Value *packed = Constant::getNullValue(widened(getIntNTy(bits * count)));
  for (const auto &[index, part] : enumerate(components)) {
    // An element that was never set must not poison its neighbours.
    packed = CreateOr(CreateShl(CreateZExt(CreateFreeze(part), packed->getType()), bits * index),
                      packed);
  }
  return CreateBitCast(packed, FixedVectorType::get(element, count * lanes_));
}

Value *LaneBuilder::concatenate(ArrayRef<Value *> vectors) {
  return vectors.size() == 1 ? vectors.front() : concatenateVectors(*this, vectors);
}

} // namespace cpudev::compiler
