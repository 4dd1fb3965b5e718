#include "vectorize/window_loads.hpp"

#include "ir/address_space.hpp"
#include "ir/permutation.hpp"
#include "ir/structured_control.hpp"
#include "ir/vector_operations.hpp"

#include <llvm/IR/IntrinsicInst.h>

namespace cpudev::compiler {
using namespace llvm;

namespace {

constexpr unsigned most_steps_to_ids = 64;

/// The one operand of `step` that differs between lanes, or null.
const Value *only_changing_operand(const Instruction &step, const Shapes &shapes) {
  const auto changing =
      to_vector(make_filter_range(step.operand_values(), [&](const Value *operand) {
        return !shapes.of(operand).is_uniform();
      }));
  return changing.size() == 1 ? changing.front() : nullptr;
}

/// The minimum or maximum that an address adds to a uniform one, or null.
const Instruction *clamp_in(const Value *address, const Shapes &shapes) {
  const auto *step = dyn_cast<Instruction>(address);
  while (step && (isa<GetElementPtrInst, SExtInst, ZExtInst>(step) ||
                  step->getOpcode() == Instruction::Add)) {
    step = dyn_cast_or_null<Instruction>(only_changing_operand(*step, shapes));
  }
  return dyn_cast_or_null<MinMaxIntrinsic>(step);
}

bool follows_from_ids(const Instruction &index, const Shapes &shapes) {
  SmallVector<const Value *> pending{&index};
  SmallPtrSet<const Value *, 16> seen;
  while (!pending.empty()) {
    const auto *step = dyn_cast<Instruction>(pending.pop_back_val());
    if (!step || shapes.of(step).is_exact() || !seen.insert(step).second) {
      continue;
    }
    if (step->mayReadFromMemory() || seen.size() > most_steps_to_ids) {
      return false;
    }
    append_range(pending, step->operand_values());
  }
  return true;
}

Value *are_consecutive(LaneBuilder &builder, Value *indices, Value *first) {
  Value *in_order = builder.CreateAdd(builder.splat(first), builder.steps(first->getType(), 1));
  return builder.CreateAnd(
      builder.CreateAndReduce(builder.CreateICmpEQ(indices, in_order)),
      builder.CreateICmpSLE(first, builder.getInt32(INT32_MAX - builder.lanes())));
}

class WindowLoad {
public:
  WindowLoad(LaneBuilder &builder, LoadInst &load, Value *base)
      : builder_(builder), load_(load), base_(base), lanes_(builder.unit().native_lanes()),
        element_(builder.getIntNTy(load.getType()->getPrimitiveSizeInBits())),
        length_(builder.unit().has_mask_registers() ? 2 * lanes_ : lanes_),
        can_mask_(builder.unit().can_mask(FixedVectorType::get(element_, length_))) {}

  /// Returns whether every register has a window.
  Value *find_windows(Value *all_indices) {
    Value *all_fit = builder_.getTrue();
    for (unsigned lane = 0; lane < builder_.lanes(); lane += lanes_) {
      Value *indices = slice(builder_, all_indices, lane, lanes_);
      Window &window = windows_.emplace_back(builder_.CreateExtractElement(indices, uint64_t{0}));
      window.places = builder_.CreateSub(indices, builder_.CreateVectorSplat(lanes_, window.first));
      window.last = builder_.CreateIntMaxReduce(window.places);
      Value *fits = can_mask_ ? builder_.CreateICmpULT(window.last, builder_.getInt32(length_))
                              : builder_.CreateAndReduce(builder_.CreateICmpEQ(
                                    window.places, builder_.CreateStepVector(indices->getType())));
      Value *has_room =
          builder_.CreateICmpSLE(window.first, builder_.getInt32(INT32_MAX - length_));
      all_fit = builder_.CreateAnd({fits, has_room, all_fit});
    }
    return all_fit;
  }

  Value *load() {
    const auto pieces = to_vector(map_range(windows_, [this](const Window &window) {
      Value *start = builder_.CreateGEP(element_, base_, window.first);
      return can_mask_ ? pick(window, start)
                       : builder_.CreateAlignedLoad(FixedVectorType::get(element_, lanes_), start,
                                                    Align(1));
    }));
    return builder_.CreateBitCast(builder_.concatenate(pieces), builder_.widened(load_.getType()));
  }

private:
  struct Window {
    explicit Window(Value *first_index) : first(first_index) {}

    Value *first;
    /// Each lane's distance from the first, and the greatest of those.
    Value *places = nullptr;
    Value *last = nullptr;
  };

  Value *pick(const Window &window, Value *start) {
    auto *type = FixedVectorType::get(element_, length_);
    Type *narrow =
        builder_.unit().has_mask_registers() ? builder_.getInt16Ty() : builder_.getInt32Ty();
    Value *last = builder_.CreateVectorSplat(length_, builder_.CreateTrunc(window.last, narrow));
    Value *wanted = builder_.CreateICmpSLE(builder_.CreateStepVector(last->getType()), last);
    Value *elements =
        builder_.CreateMaskedLoad(type, start, Align(1), wanted, Constant::getNullValue(type));
    Permutation permutation{lanes_, window.places, {}};
    for (unsigned first = 0; first < length_; first += lanes_) {
      permutation.sources.push_back(
          builder_.CreateZExt(slice(builder_, elements, first, lanes_), window.places->getType()));
    }
    return builder_.CreateTrunc(permutation.emit(builder_), FixedVectorType::get(element_, lanes_));
  }

  LaneBuilder &builder_;
  LoadInst &load_;
  Value *base_;
  /// Of a register.
  unsigned lanes_;
  Type *element_;
  /// Of a window, in elements.
  unsigned length_;
  bool can_mask_;
  SmallVector<Window> windows_;
};

} // namespace

bool may_load_window(const LaneValues &values, const LoadInst &load) {
  const LaneBuilder &builder = values.builder();
  const unsigned native = builder.unit().native_lanes();
  const Instruction *clamp = clamp_in(load.getPointerOperand(), values.shapes());
  const uint64_t bits = load.getType()->getPrimitiveSizeInBits();
  return clamp && !values.shape(clamp).is_strided() && load.isSimple() &&
         load.getPointerAddressSpace() == space::global_memory &&
         is_contained<uint64_t>({8, 16, 32}, bits) && load.getType()->getScalarSizeInBits() >= 8 &&
         native >= 4 && builder.lanes() % native == 0 && follows_from_ids(*clamp, values.shapes());
}

Value *load_window(LaneValues &values, LoadInst &load, Value *base, Value *index, Value *mask,
                   function_ref<Value *()> otherwise) {
  LaneBuilder &builder = values.builder();
  WindowLoad window(builder, load, base);
  Value *indices = builder.CreateFreeze(mask ? redirect_inactive(builder, index, mask) : index);
  Value *first = builder.CreateExtractElement(indices, uint64_t{0});
  const auto block = [&] {
    Value *start = builder.CreateGEP(load.getType(), base, first);
    return builder.CreateAlignedLoad(builder.widened(load.getType()), start, Align(1));
  };
  return build_choice(builder, are_consecutive(builder, indices, first), Odds::Even, block, [&] {
    return build_choice(
        builder, window.find_windows(indices), Odds::Even, [&] { return window.load(); },
        otherwise);
  });
}

} // namespace cpudev::compiler
