#include "vectorize/memory_access.hpp"

#include "ir/address_space.hpp"
#include "ir/item.hpp"
#include "ir/structured_control.hpp"
#include "vectorize/gather.hpp"
#include "vectorize/lane_by_lane.hpp"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/Analysis/VectorUtils.h>

#include <cassert>

namespace cpudev::compiler {
using namespace llvm;

namespace {

/// Beyond this many elements apart, loading all that lies between lanes costs more than a gather.
constexpr int64_t widest_spacing = 8;

Type *accessed_type(const Instruction &access) {
  return isa<LoadInst>(access) ? access.getType() : access.getOperand(0)->getType();
}

/// The code generator fails on masked accesses to halves.
Type *moved_type(Type *element) {
  return element->isHalfTy() ? Type::getInt16Ty(element->getContext()) : element;
}

/// An access whose lanes lie at even distances within a block of memory. The block is loaded or
/// stored whole, as far as the lanes are active, and shuffled.
class BlockAccess {
public:
  BlockAccess(LaneValues &values, Instruction &access, Value *mask)
      : values_(values), builder_(values.builder()), access_(access), mask_(mask),
        pointer_(getLoadStorePointerOperand(&access)),
        kind_(classify_access(access, values.shapes())),
        element_(moved_type(accessed_type(access)->getScalarType())),
        count_(element_count(accessed_type(access))),
        element_size_(static_cast<int64_t>(builder_.layout().getTypeStoreSize(element_))),
        spacing_(std::abs(values.shape(pointer_).stride) / element_size_) {
    assert(kind_ == Access::Consecutive || kind_ == Access::Reversed || kind_ == Access::Spaced);
    assert(spacing_ >= count_ && "lanes do not overlap");
  }

  Value *load() {
    if (is_one_stream_of_many()) {
      prefetch_for_later_items();
    }
    const auto whole = [&] {
      return to_lanes(kind_ == Access::Spaced ? load_spaced() : load_block());
    };
    if (!mask_ || (kind_ == Access::Consecutive && has_room_for_all_lanes())) {
      return whole();
    }
    if (builder_.unit().can_mask(block_type())) {
      return to_lanes(with_metadata(builder_.CreateMaskedLoad(
          block_type(), start(), alignment(), block_mask(), Constant::getNullValue(block_type()))));
    }
    return build_choice(builder_, builder_.all_lanes(mask_), Odds::Even, whole,
                        [&] { return run_lane_by_lane(values_, access_, mask_); });
  }

  void store() {
    Value *block = from_lanes(
        builder_.CreateBitCast(values_.vector(access_.getOperand(0)),
                               FixedVectorType::get(element_, count_ * builder_.lanes())));
    const auto store_all = [&](Value *value) -> Value * {
      with_metadata(builder_.CreateAlignedStore(value, start(), alignment()));
      return nullptr;
    };
    const auto store_some = [&]() -> Value * {
      if (builder_.unit().can_mask(block_type())) {
        with_metadata(builder_.CreateMaskedStore(block, start(), alignment(), block_mask()));
      } else {
        run_lane_by_lane(values_, access_, mask_);
      }
      return nullptr;
    };
    const bool masks_are_free = builder_.unit().has_mask_registers();
    if (kind_ == Access::Spaced && !masks_are_free) {
      run_lane_by_lane(values_, access_, mask_);
    } else if (kind_ == Access::Spaced || (mask_ && masks_are_free)) {
      store_some();
    } else if (mask_ && kind_ == Access::Consecutive && is_private()) {
      store_all(builder_.blend(mask_, block, load_block()));
    } else {
      build_choice(
          builder_, builder_.all_lanes(mask_), Odds::Even, [&] { return store_all(block); },
          store_some);
    }
  }

private:
  /// A loop that takes long steps through a buffer starts more streams than the hardware follows.
  /// Only if it gathers or is a grid-stride loop: others are mostly limited by their loads' number.
  bool is_one_stream_of_many() const {
    const Shapes &shapes = values_.shapes();
    const Loop *loop = shapes.flow().loops().getLoopFor(access_.getParent());
    if (!loop || kind_ != Access::Consecutive ||
        pointer_->getType()->getPointerAddressSpace() != space::global_memory) {
      return false;
    }
    return shapes.flow().entered_node(loop->getHeader()).diverges ||
           any_of(loop->blocks(), [&](const BasicBlock *block) {
             return any_of(*block, [&](const Instruction &other) {
               return isa<LoadInst>(other) && classify_access(other, shapes) == Access::Scattered;
             });
           });
  }

  void prefetch_for_later_items() const {
    constexpr int64_t line = 64;
    const int64_t bytes = spacing_ * element_size_ * builder_.lanes();
    for (int64_t offset = 0; offset < bytes; offset += line) {
      Value *address = start((std::max(bytes, 2 * line) + offset) / element_size_);
      // To read, into the second-level cache, as data.
      builder_.CreateIntrinsic(
          Intrinsic::prefetch, {address->getType()},
          {address, builder_.getInt32(0), builder_.getInt32(2), builder_.getInt32(1)});
    }
  }

  bool is_private() const { return isa<AllocaInst>(getUnderlyingObject(pointer_, 0)); }

  bool has_room_for_all_lanes() const {
    return is_private() ||
           getUnderlyingObject(pointer_, 0) == access_.getFunction()->getArg(field::item_memory);
  }

  Instruction *with_metadata(Instruction *wide) const {
    wide->setAAMetadata(access_.getAAMetadata());
    return wide;
  }

  Align alignment() const {
    return commonAlignment(getLoadStoreAlignment(&access_), element_size_);
  }
  FixedVectorType *block_type() const {
    return FixedVectorType::get(element_, spacing_ * builder_.lanes());
  }

  Value *start(int64_t element = 0) const {
    const int64_t lowest = kind_ == Access::Reversed ? -spacing_ * (builder_.lanes() - 1) : 0;
    return builder_.CreatePtrAdd(values_.base(pointer_),
                                 builder_.getInt64((lowest + element) * element_size_));
  }

  /// For each element of the lanes, its place in the block.
  SmallVector<int> places() const {
    SmallVector<int> result;
    for (unsigned lane = 0; lane < builder_.lanes(); ++lane) {
      const unsigned position = kind_ == Access::Reversed ? builder_.lanes() - 1 - lane : lane;
      for (unsigned element = 0; element < count_; ++element) {
        result.push_back(static_cast<int>(position * spacing_ + element));
      }
    }
    return result;
  }

  Value *to_lanes(Value *block) const {
    Value *lanes =
        kind_ == Access::Consecutive ? block : builder_.CreateShuffleVector(block, places());
    return builder_.CreateBitCast(lanes, builder_.widened(access_.getType()));
  }

  /// The gaps are zero.
  Value *from_lanes(Value *lanes) const {
    if (kind_ == Access::Consecutive) {
      return lanes;
    }
    SmallVector<int> order(block_type()->getNumElements(),
                           static_cast<int>(element_count(lanes->getType())));
    for (const auto &[index, place] : enumerate(places())) {
      order[place] = static_cast<int>(index);
    }
    Type *type = lanes->getType();
    Value *gaps =
        type->isIntOrIntVectorTy(1) ? Constant::getNullValue(type) : PoisonValue::get(type);
    return builder_.CreateShuffleVector(lanes, gaps, order);
  }

  Value *block_mask() const {
    return from_lanes(builder_.stretch(builder_.or_all_lanes(mask_), count_));
  }

  Value *load_block() const {
    return with_metadata(builder_.CreateAlignedLoad(block_type(), start(), alignment()));
  }

  /// The gap after the last lane may be past the buffer's end, so the last piece starts earlier.
  Value *load_spaced() const {
    const int64_t lanes = builder_.lanes();
    const int64_t gap = spacing_ - count_;
    if (gap >= lanes) {
      return with_metadata(
          builder_.CreateMaskedLoad(block_type(), start(), alignment(), block_mask()));
    }
    SmallVector<Value *> pieces;
    for (int64_t piece = 0; piece < spacing_; ++piece) {
      const int64_t early = piece == spacing_ - 1 ? gap : 0;
      Value *loaded = with_metadata(builder_.CreateAlignedLoad(
          builder_.widened(element_), start(piece * lanes - early), alignment()));
      pieces.push_back(
          builder_.CreateShuffleVector(loaded, createSequentialMask(early, lanes - early, early)));
    }
    return builder_.concatenate(pieces);
  }

  LaneValues &values_;
  LaneBuilder &builder_;
  Instruction &access_;
  Value *mask_;
  Value *pointer_;
  Access kind_;
  Type *element_;
  unsigned count_;
  int64_t element_size_;
  /// From one lane to the next, in elements.
  int64_t spacing_;
};

/// A wide vector seldom comes here, so it is given the shorter code.
bool prefers_short_fallback(const LaneBuilder &builder) {
  return builder.lanes() > builder.unit().native_lanes();
}

} // namespace

Access classify_access(const Instruction &access, const Shapes &shapes) {
  Type *type = accessed_type(access);
  const DataLayout &layout = access.getDataLayout();
  if (access.isVolatile() || access.isAtomic() || type->isAggregateType()) {
    return Access::LaneByLane;
  }
  const Shape address = shapes.of(getLoadStorePointerOperand(&access));
  if (address.is_strided() && address.stride == 0) {
    return Access::Shared;
  }
  const uint64_t element_bits = layout.getTypeSizeInBits(type->getScalarType());
  if (element_bits < 8 || !isPowerOf2_64(element_bits)) {
    return Access::LaneByLane;
  }
  if (!address.is_strided()) {
    return Access::Scattered;
  }
  const auto element = static_cast<int64_t>(element_bits / 8);
  const int64_t size = element * element_count(type);
  if (std::abs(address.stride) == size) {
    return address.stride > 0 ? Access::Consecutive : Access::Reversed;
  }
  const bool spaced = address.stride > size && address.stride % element == 0 &&
                      address.stride <= widest_spacing * element;
  return spaced ? Access::Spaced : Access::Scattered;
}

void widen_load(LaneValues &values, LoadInst &load, Value *mask) {
  LaneBuilder &builder = values.builder();
  const Access kind = classify_access(load, values.shapes());
  const auto one_by_one = [&] { return run_lane_by_lane(values, load, mask); };
  Value *result = nullptr;
  if (kind == Access::LaneByLane) {
    result = one_by_one();
  } else if (kind == Access::Scattered) {
    result = gather(values, load, mask);
  } else {
    result = build_choice(
        builder, values.holds(load.getPointerOperand()), Odds::Likely,
        [&] {
          return kind == Access::Shared ? builder.splat(values.copy_on_bases(load))
                                        : BlockAccess(values, load, mask).load();
        },
        [&] {
          return prefers_short_fallback(builder) || load.getType()->isIntOrIntVectorTy(1)
                     ? one_by_one()
                     : gather(values, load, mask);
        });
  }
  values.define(&load).vector = result;
}

void widen_store(LaneValues &values, StoreInst &store, Value *mask) {
  LaneBuilder &builder = values.builder();
  const Access kind = classify_access(store, values.shapes());
  const auto one_by_one = [&] { return run_lane_by_lane(values, store, mask); };
  if (kind == Access::Shared && values.shape(store.getPointerOperand()).is_uniform() &&
      values.shape(store.getValueOperand()).is_uniform()) {
    values.copy_on_bases(store);
  } else if (kind == Access::Shared || goes_apart(kind)) {
    one_by_one();
  } else {
    build_choice(
        builder, values.holds(store.getPointerOperand()), Odds::Likely,
        [&] { return BlockAccess(values, store, mask).store(), nullptr; }, one_by_one);
  }
}

} // namespace cpudev::compiler
