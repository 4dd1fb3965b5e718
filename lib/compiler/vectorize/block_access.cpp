#include "vectorize/block_access.hpp"

#include "analysis/aliasing.hpp"
#include "ir/address_space.hpp"
#include "ir/item.hpp"
#include "ir/prefetch.hpp"
#include "ir/structured_control.hpp"
#include "ir/types.hpp"
#include "vectorize/choose_gather_or_block.hpp"
#include "vectorize/lane_by_lane.hpp"

#include <llvm/Analysis/VectorUtils.h>

#include <cassert>

namespace cpudev::compiler {
using namespace llvm;

namespace {

/// The elements that a block is made of.
Type *moved_type(Instruction &access, Access kind, bool is_masked, const VectorUnit &unit) {
  Type *type = getLoadStoreType(&access);
  // AVX2 masks nothing smaller than 32 bits, and a vector such as uchar4 is whole words.
  if (is_masked && !unit.has_mask_registers() && kind == Access::Consecutive &&
      type->getScalarSizeInBits() < 32 && type->isVectorTy() && !type->isPtrOrPtrVectorTy() &&
      type->getPrimitiveSizeInBits() % 32 == 0 &&
      !isa<AllocaInst>(object_of(getLoadStorePointerOperand(&access)))) {
    return Type::getInt32Ty(type->getContext());
  }
  // The code generator fails on masked accesses to halves.
  return type->getScalarType()->isHalfTy() ? Type::getInt16Ty(type->getContext())
                                           : type->getScalarType();
}

class BlockAccess {
public:
  BlockAccess(LaneValues &values, Instruction &access, Value *mask)
      : values_(values), builder_(values.builder()), access_(access), mask_(mask),
        pointer_(getLoadStorePointerOperand(&access)),
        kind_(classify_access(access, values.shapes())),
        element_(moved_type(access, kind_, mask != nullptr, builder_.unit())),
        count_(builder_.layout().getTypeSizeInBits(getLoadStoreType(&access)) /
               builder_.layout().getTypeSizeInBits(element_)),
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
      return to_lanes(kind_ == Access::Spaced ? load_spaced() : load_whole());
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
    Value *lanes = values_.vector(access_.getOperand(0));
    if (count_ < element_count(getLoadStoreType(&access_))) {
      // An element that was never set must not poison those that share its word.
      lanes = builder_.CreateFreeze(lanes);
    }
    Value *block = from_lanes(
        builder_.CreateBitCast(lanes, FixedVectorType::get(element_, count_ * builder_.lanes())));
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
    } else if (kind_ == Access::Spaced ||
               (mask_ && masks_are_free && !(access_.isVolatile() && is_private()))) {
      store_some();
    } else if (mask_ && kind_ == Access::Consecutive && is_private()) {
      store_all(builder_.blend(mask_, block, load_whole()));
    } else {
      build_choice(
          builder_, builder_.all_lanes(mask_), Odds::Even, [&] { return store_all(block); },
          store_some);
    }
  }

private:
  /// A loop that takes long steps through a buffer starts more streams than the hardware follows.
  /// That matters only if it gathers or is a grid-stride loop. The number of loads limits the rest.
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
      emit_prefetch(builder_, start((std::max(bytes, 2 * line) + offset) / element_size_));
    }
  }

  bool is_private() const { return isa<AllocaInst>(object_of(pointer_)); }

  bool has_room_for_all_lanes() const {
    return is_private() || object_of(pointer_) == access_.getFunction()->getArg(field::item_memory);
  }

  Instruction *with_metadata(Instruction *wide) const {
    wide->setAAMetadata(access_.getAAMetadata());
    if (auto *load = dyn_cast<LoadInst>(wide)) {
      load->setVolatile(access_.isVolatile());
    } else if (auto *store = dyn_cast<StoreInst>(wide)) {
      store->setVolatile(access_.isVolatile());
    }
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

  /// For each element of the lanes, its position in the block.
  SmallVector<int> positions() const {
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
        kind_ == Access::Consecutive ? block : builder_.CreateShuffleVector(block, positions());
    return builder_.CreateBitCast(lanes, builder_.widened(access_.getType()));
  }

  /// The gaps are zero.
  Value *from_lanes(Value *lanes) const {
    if (kind_ == Access::Consecutive) {
      return lanes;
    }
    SmallVector<int> order(block_type()->getNumElements(),
                           static_cast<int>(element_count(lanes->getType())));
    for (const auto &[index, position] : enumerate(positions())) {
      order[position] = static_cast<int>(index);
    }
    Type *type = lanes->getType();
    Value *gaps =
        type->isIntOrIntVectorTy(1) ? Constant::getNullValue(type) : PoisonValue::get(type);
    return builder_.CreateShuffleVector(lanes, gaps, order);
  }

  Value *block_mask() const {
    return from_lanes(builder_.stretch(builder_.or_all_lanes(mask_), count_));
  }

  Value *load_whole() const {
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

} // namespace

Value *load_block(LaneValues &values, LoadInst &load, Value *mask) {
  return BlockAccess(values, load, mask).load();
}

void store_block(LaneValues &values, StoreInst &store, Value *mask) {
  BlockAccess(values, store, mask).store();
}

} // namespace cpudev::compiler
