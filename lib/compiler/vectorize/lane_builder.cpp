#include "vectorize/lane_builder.hpp"

#include "ir/permutation.hpp"
#include "ir/structured_control.hpp"
#include "ir/types.hpp"
#include "ir/vector_operations.hpp"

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

/// The mask of a shuffle that does the same in both halves of two AVX2 registers. In `order`, 0 to
/// 3 are of the first register and 4 to 7 of the second.
SmallVector<int> in_both_halves(std::array<int, 4> order) {
  SmallVector<int> mask;
  for (const int half : {0, 4}) {
    for (const int from : order) {
      mask.push_back(half + from + (from < 4 ? 0 : 4));
    }
  }
  return mask;
}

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
  if (transposes_words(element, count)) {
    const unsigned per_word = 32 / element->getScalarSizeInBits();
    Value *words = CreateBitCast(CreateFreeze(wide),
                                 FixedVectorType::get(getInt32Ty(), count / per_word * lanes_));
    Value *word = CreateFreeze(component(words, index / per_word));
    return CreateTrunc(CreateLShr(word, index % per_word * 32 / per_word), widened(element));
  }
  if (transposes_in_blocks(element, count)) {
    return component_of_four(wide, index);
  }
  if (transposes_by_halves(element, count)) {
    Value *half = CreateShuffleVector(wide, createStrideMask(index % 2, 2, count / 2 * lanes_));
    return component(CreateFreeze(half), index / 2);
  }
  return CreateShuffleVector(wide, createStrideMask(index, count, lanes_));
}

Value *LaneBuilder::component_at(Value *wide, Value *indices) {
  Type *element = wide->getType()->getScalarType();
  const unsigned bits = element->getScalarSizeInBits();
  const unsigned count = element_count(wide->getType()) / lanes_;
  if (count == 1) {
    return wide;
  }
  // An inactive lane's index may be anything.
  indices = CreateAnd(CreateFreeze(indices), count - 1);
  if (bits < 32) {
    const unsigned per_word = 32 / bits;
    Value *words = CreateBitCast(CreateFreeze(wide),
                                 FixedVectorType::get(getInt32Ty(), count / per_word * lanes_));
    Value *word = component_at(words, CreateLShr(indices, Log2_32(per_word)));
    Value *shifted = CreateLShr(word, CreateShl(CreateAnd(indices, per_word - 1), Log2_32(bits)));
    return CreateBitCast(CreateTrunc(shifted, widened(getIntNTy(bits))), widened(element));
  }
  if (bits * count <= unit_.register_bits()) {
    return permute_components(wide, indices);
  }
  AllocaInst *copy = add_variable(*this, wide->getType());
  CreateAlignedStore(wide, copy, copy->getAlign());
  return CreateMaskedGather(
      widened(element), CreateGEP(element, copy, CreateAdd(indices, steps(getInt32Ty(), count))),
      Align(bits / 8));
}

Value *LaneBuilder::permute_components(Value *wide, Value *indices) {
  const unsigned bits = wide->getType()->getScalarSizeInBits();
  const unsigned count = element_count(wide->getType()) / lanes_;
  const unsigned segment = std::min(count * lanes_, unit_.register_bits() / bits);
  // Each register moves its items' elements to the places that they have in the result. So the
  // registers share their indices, and blends join them.
  SmallVector<int> lane_at;
  for (const unsigned position : seq(count * lanes_)) {
    lane_at.push_back(
        static_cast<int>((alignDown(position / count, segment) + position % segment) % lanes_));
  }
  SmallVector<int> position_of;
  for (const unsigned lane : seq(lanes_)) {
    position_of.push_back(static_cast<int>(alignDown(lane * count, segment) + lane % segment));
  }
  Value *choices =
      CreateZExt(CreateAdd(indices, steps(getInt32Ty(), count)), widened(getIntNTy(bits)));
  const Permutation permutation{segment, CreateShuffleVector(choices, lane_at), {wide}};
  return CreateShuffleVector(permutation.emit(*this), position_of);
}

bool LaneBuilder::transposes_words(const Type *element, unsigned count) const {
  // AArch64 can part even and odd elements of any size, and AVX-512 can permute those of 16 bits.
  const bool is_small =
      element->isIntegerTy(8) || (element->isIntegerTy(16) && !unit_.has_mask_registers());
  return is_small && count >= 4 && isPowerOf2_32(count) && !packs_into_integer(element, count) &&
         unit_.machine().getTargetTriple().isX86();
}

bool LaneBuilder::transposes_by_halves(const Type *element, unsigned count) const {
  return (count >= 8 && count % 2 == 0) || (count == 4 && element->getScalarSizeInBits() >= 32 &&
                                            unit_.register_bits() == 512 && lanes_ >= 16);
}

bool LaneBuilder::transposes_in_blocks(const Type *element, unsigned count) const {
  return count == 4 && element->getScalarSizeInBits() == 32 && lanes_ >= 8 &&
         unit_.register_bits() == 256;
}

Value *LaneBuilder::component_of_four(Value *wide, unsigned index) {
  // Picks the even or the odd elements of two registers, within each half: one vshufps.
  const auto pick = [this](Value *first, Value *second, int odd) {
    return CreateFreeze(
        CreateShuffleVector(first, second, in_both_halves({odd, 2 + odd, 4 + odd, 6 + odd})));
  };
  SmallVector<Value *> results;
  for (unsigned first = 0; first < lanes_; first += 8) {
    std::array<Value *, 4> rows{};
    for (const auto &[row, items] : enumerate(rows)) {
      SmallVector<int> order(createSequentialMask(4 * (first + row), 4, 0));
      append_range(order, createSequentialMask(4 * (first + row + 4), 4, 0));
      items = CreateFreeze(CreateShuffleVector(wide, order));
    }
    const int low_bit = static_cast<int>(index % 2);
    Value *low = pick(rows[0], rows[1], low_bit);
    results.push_back(pick(low, pick(rows[2], rows[3], low_bit), static_cast<int>(index / 2)));
  }
  return concatenate(results);
}

Value *LaneBuilder::interleave(ArrayRef<Value *> components) {
  Type *element = components.front()->getType()->getScalarType();
  const unsigned count = components.size();
  if (count == 1 || (all_equal(components) && !packs_into_integer(element, count))) {
    return stretch(components.front(), count);
  }
  if (transposes_words(element, count)) {
    const unsigned per_word = 32 / element->getScalarSizeInBits();
    SmallVector<Value *> words;
    for (unsigned first = 0; first < count; first += per_word) {
      words.push_back(
          CreateBitCast(interleave(components.slice(first, per_word)), widened(getInt32Ty())));
    }
    return CreateBitCast(interleave(words), FixedVectorType::get(element, count * lanes_));
  }
  if (transposes_in_blocks(element, count)) {
    return interleave_four(components);
  }
  if (transposes_by_halves(element, count)) {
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

Value *LaneBuilder::interleave_four(ArrayRef<Value *> components) {
  const auto mix = [this](Value *first, Value *second, std::array<int, 4> order) {
    return CreateFreeze(CreateShuffleVector(first, second, in_both_halves(order)));
  };
  SmallVector<Value *> results;
  for (unsigned first = 0; first < lanes_; first += 8) {
    const auto parts =
        to_vector(map_range(components, [&](Value *all) { return slice(*this, all, first, 8); }));
    SmallVector<Value *, 4> rows;
    for (const int pair : {0, 2}) {
      const std::array order{pair, 4 + pair, 1 + pair, 5 + pair};
      Value *xy = mix(parts[0], parts[1], order);
      Value *zw = mix(parts[2], parts[3], order);
      rows.push_back(mix(xy, zw, {0, 1, 4, 5}));
      rows.push_back(mix(xy, zw, {2, 3, 6, 7}));
    }
    for (const int half : {0, 4}) {
      SmallVector<int> order(createSequentialMask(half, 4, 0));
      append_range(order, createSequentialMask(8 + half, 4, 0));
      results.push_back(CreateShuffleVector(rows[0], rows[1], order));
      results.push_back(CreateShuffleVector(rows[2], rows[3], order));
    }
  }
  return concatenate(results);
}

Value *LaneBuilder::concatenate(ArrayRef<Value *> vectors) {
  return vectors.size() == 1 ? vectors.front() : concatenateVectors(*this, vectors);
}

} // namespace cpudev::compiler
