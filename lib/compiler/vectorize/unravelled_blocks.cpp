#include "vectorize/unravelled_blocks.hpp"

#include "ir/structured_control.hpp"

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/PatternMatch.h>

namespace cpudev::compiler {
using namespace llvm;

namespace {

bool comes_from_division(const Value *pointer, const Shapes &shapes) {
  constexpr size_t most_steps = 48;
  SmallSetVector<const Value *, 16> steps;
  steps.insert(pointer);
  for (size_t next = 0; next < std::min(steps.size(), most_steps); ++next) {
    const auto *step = dyn_cast<Instruction>(steps[next]);
    if (!step || shapes.of(step).is_uniform()) {
      continue;
    }
    if (step->isIntDivRem()) {
      if (!isa<Constant>(step->getOperand(1)) && shapes.of(step->getOperand(1)).is_uniform()) {
        return true;
      }
    } else if (is_contained<unsigned>({Instruction::GetElementPtr, Instruction::SExt,
                                       Instruction::ZExt, Instruction::Add, Instruction::Sub,
                                       Instruction::Mul, Instruction::PHI},
                                      step->getOpcode())) {
      steps.insert(step->value_op_begin(), step->value_op_end());
    }
  }
  return false;
}

/// As in `x[i * increment]`. A product from another block is mostly the start of a row.
bool is_scaled_id(const Instruction &access, const Shapes &shapes) {
  using namespace PatternMatch;
  const auto *step = dyn_cast<GetElementPtrInst>(getLoadStorePointerOperand(&access));
  Instruction *product = nullptr;
  if (!step || step->getNumIndices() != 1 ||
      !match(step->getOperand(1), m_ZExtOrSExtOrSelf(m_Instruction(product))) ||
      product->getOpcode() != Instruction::Mul || product->getParent() != access.getParent()) {
    return false;
  }
  const Shape one = shapes.of(product->getOperand(0));
  const Shape other = shapes.of(product->getOperand(1));
  return one.is_strided() && other.is_strided() && std::min(one.stride, other.stride) == 0 &&
         std::max(one.stride, other.stride) == 1;
}

Value *access_consecutive(LaneValues &values, Instruction &access, Value *address, Value *mask) {
  LaneBuilder &builder = values.builder();
  const Align alignment = getLoadStoreAlignment(&access);
  if (isa<LoadInst>(access)) {
    Type *type = builder.widened(access.getType());
    return mask ? builder.CreateMaskedLoad(type, address, alignment, mask)
                : cast<Value>(builder.CreateAlignedLoad(type, address, alignment));
  }
  Value *stored = values.vector(access.getOperand(0));
  if (mask) {
    builder.CreateMaskedStore(stored, address, alignment, mask);
  } else {
    builder.CreateAlignedStore(stored, address, alignment);
  }
  return nullptr;
}

} // namespace

bool may_be_unravelled_block(const LaneValues &values, Instruction &access, uint64_t scale) {
  const Type *type = getLoadStoreType(&access);
  const Value *pointer = getLoadStorePointerOperand(&access);
  // A strided address is gathered only where its lanes are known not to be consecutive.
  return !values.shapes().of(pointer).is_strided() && !access.isVolatile() &&
         (type->isIntegerTy() || type->isFloatingPointTy()) &&
         type->getScalarSizeInBits() == 8 * scale &&
         (is_scaled_id(access, values.shapes()) || comes_from_division(pointer, values.shapes()));
}

Value *access_unravelled_block(LaneValues &values, Instruction &access, Value *base, Value *index,
                               Value *mask, function_ref<Value *()> otherwise) {
  LaneBuilder &builder = values.builder();
  // In 64 bits, indices wrap just as addresses do.
  Type *integer = builder.getInt64Ty();
  index = builder.CreateFreeze(builder.CreateSExt(index, builder.widened(integer)));
  Value *first = builder.CreateExtractElement(index, uint64_t{0});
  Value *address = builder.CreateGEP(getLoadStoreType(&access), base, first);
  const auto has_stride = [&](int64_t stride) {
    Value *wanted = builder.CreateAdd(builder.splat(first), builder.steps(integer, stride));
    return builder.CreateNot(
        builder.any_lane(builder.both(mask, builder.CreateICmpNE(index, wanted))));
  };
  const auto load_one = [&] {
    return builder.splat(
        builder.CreateAlignedLoad(access.getType(), address, getLoadStoreAlignment(&access)));
  };
  return build_choice(
      builder, has_stride(1), Odds::Even,
      [&] { return access_consecutive(values, access, address, mask); },
      [&] {
        return isa<LoadInst>(access)
                   ? build_choice(builder, has_stride(0), Odds::Even, load_one, otherwise)
                   : otherwise();
      });
}

} // namespace cpudev::compiler
