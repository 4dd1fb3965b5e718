#include "transforms/select_elements.hpp"

#include "analysis/private_memory.hpp"
#include "transforms/optimize.hpp"

#include <llvm/Analysis/ConstantFolding.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/IR/ValueHandle.h>
#include <llvm/Support/KnownBits.h>

namespace cpudev::compiler {
using namespace llvm;

namespace {

constexpr unsigned deepest_index = 4;

using TwoValues = std::array<ConstantInt *, 2>;

std::optional<TwoValues> two_values_of(Value *index, const DataLayout &layout, unsigned depth = 0) {
  using namespace PatternMatch;
  TwoValues values{};
  if (match(index, m_Select(m_Value(), m_ConstantInt(values[0]), m_ConstantInt(values[1])))) {
    return values;
  }
  if (const KnownBits known = computeKnownBits(index, layout);
      (~(known.Zero | known.One)).isPowerOf2()) {
    return TwoValues{ConstantInt::get(index->getContext(), known.One),
                     ConstantInt::get(index->getContext(), ~known.Zero)};
  }
  auto *step = dyn_cast<Instruction>(index);
  if (depth == deepest_index ||
      !(isa<ZExtInst, SExtInst>(index) || match(index, m_BinOp(m_Value(), m_ConstantInt())))) {
    return std::nullopt;
  }
  const std::optional<TwoValues> before = two_values_of(step->getOperand(0), layout, depth + 1);
  for (unsigned side = 0; before && side < 2; ++side) {
    SmallVector<Constant *, 2> operands{(*before)[side]};
    if (isa<BinaryOperator>(step)) {
      operands.push_back(cast<Constant>(step->getOperand(1)));
    }
    values[side] = dyn_cast_or_null<ConstantInt>(ConstantFoldInstOperands(step, operands, layout));
  }
  return values[0] && values[1] ? std::optional(values) : std::nullopt;
}

/// A load or a store, or a pointer on the way to one.
struct TwoWayAccess {
  Instruction *instruction;
  /// Null if both offsets are the same. It is `first_value` at the first offset. It may be a load
  /// that is replaced.
  WeakTrackingVH index = nullptr;
  ConstantInt *first_value = nullptr;
  std::array<int64_t, 2> offsets{};
};

bool follow_step(const GetElementPtrInst &step, TwoWayAccess &access) {
  const DataLayout &layout = step.getDataLayout();
  MapVector<Value *, APInt> indices;
  APInt constant(layout.getIndexTypeSizeInBits(step.getType()), 0);
  if (!step.collectOffset(layout, constant.getBitWidth(), indices, constant) ||
      indices.size() > (access.index ? 0 : 1)) {
    return false;
  }
  std::array moves{constant, constant};
  for (const auto &[index, scale] : indices) {
    const std::optional<TwoValues> values = two_values_of(index, layout);
    if (!values) {
      return false;
    }
    access.index = index;
    access.first_value = values->front();
    for (unsigned side = 0; side < 2; ++side) {
      moves[side] += scale * (*values)[side]->getValue().sextOrTrunc(scale.getBitWidth());
    }
  }
  for (unsigned side = 0; side < 2; ++side) {
    access.offsets[side] = (moves[side] + access.offsets[side]).getSExtValue();
  }
  return true;
}

bool is_plain_and_within(const TwoWayAccess &access, const Use &use, uint64_t bytes) {
  Instruction &user = *access.instruction;
  if (!isa<LoadInst, StoreInst>(user) || user.isVolatile() || user.isAtomic() ||
      use.getOperandNo() != (isa<LoadInst>(user) ? 0 : 1)) {
    return false;
  }
  const uint64_t size = user.getDataLayout().getTypeStoreSize(getLoadStoreType(&user));
  return all_of(access.offsets, [&](int64_t offset) {
    return offset >= 0 && static_cast<uint64_t>(offset) + size <= bytes;
  });
}

/// None if anything else would keep the array in memory.
SmallVector<TwoWayAccess> two_way_accesses(AllocaInst &array) {
  SmallVector<TwoWayAccess> found;
  for (SmallVector<TwoWayAccess> pointers{{&array}}; !pointers.empty();) {
    const TwoWayAccess pointer = pointers.pop_back_val();
    for (const Use &use : pointer.instruction->uses()) {
      TwoWayAccess next = pointer;
      next.instruction = cast<Instruction>(use.getUser());
      const auto *step = dyn_cast<GetElementPtrInst>(next.instruction);
      if (!pointer.index && (next.instruction->isLifetimeStartOrEnd() ||
                             (isa<MemIntrinsic>(next.instruction) &&
                              isa<Constant>(cast<MemIntrinsic>(next.instruction)->getLength())))) {
        continue;
      }
      if (step ? !follow_step(*step, next)
               : !is_plain_and_within(next, use, private_stride(array))) {
        return {};
      }
      if (step || next.index) {
        (step ? pointers : found).push_back(next);
      }
    }
  }
  return found;
}

void access_both(AllocaInst &array, const TwoWayAccess &access) {
  Instruction &old = *access.instruction;
  IRBuilder<> builder(&old);
  Value *is_first = builder.CreateICmpEQ(access.index, access.first_value);
  std::array<Value *, 2> elements{};
  for (unsigned side = 0; side < 2; ++side) {
    Value *address = builder.CreateInBoundsPtrAdd(&array, builder.getInt64(access.offsets[side]));
    const Align alignment = commonAlignment(array.getAlign(), access.offsets[side]);
    elements[side] = builder.CreateAlignedLoad(getLoadStoreType(&old), address, alignment);
    if (isa<StoreInst>(old)) {
      builder.CreateAlignedStore(
          builder.CreateSelect(side == 0 ? is_first : builder.CreateNot(is_first),
                               old.getOperand(0), elements[side]),
          address, alignment);
    }
  }
  if (isa<LoadInst>(old)) {
    old.replaceAllUsesWith(builder.CreateSelect(is_first, elements[0], elements[1]));
  }
  old.eraseFromParent();
}

} // namespace

void select_elements(Function &item, Compilation &compilation) {
  if (!compilation.options.optimize) {
    return;
  }
  bool has_changed = false;
  for (AllocaInst *array : private_variables(item)) {
    for (const TwoWayAccess &access : two_way_accesses(*array)) {
      access_both(*array, access);
      has_changed = true;
    }
  }
  if (has_changed) {
    optimize(item, Passes::Sweep, compilation);
    optimize_item(item, compilation);
  }
}

} // namespace cpudev::compiler
