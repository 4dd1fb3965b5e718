#include "vectorize/sub_groups.hpp"

#include "analysis/aliasing.hpp"
#include "ir/permutation.hpp"
#include "ir/sub_group.hpp"

namespace cpudev::compiler {
using namespace llvm;

namespace {

/// Inactive lanes get `filler`. An active one may be poison too, if the result goes unused.
Value *active_lanes(LaneValues &values, Value *value, Value *mask, Constant *filler) {
  LaneBuilder &builder = values.builder();
  return builder.blend(mask, builder.CreateFreeze(values.vector(value)), builder.splat(filler));
}

/// Loads the halves of a vector apart, which saves a reduction its dearest shuffle.
Value *combine_halves(LoadInst &whole, const Fold &fold) {
  IRBuilder<> builder(&whole);
  Type *type = VectorType::getHalfElementsVectorType(cast<VectorType>(whole.getType()));
  const auto load_at = [&](uint64_t offset) {
    return builder.CreateFreeze(builder.CreateAlignedLoad(
        type, builder.CreatePtrAdd(whole.getPointerOperand(), builder.getInt64(offset)),
        commonAlignment(whole.getAlign(), offset)));
  };
  Value *low = load_at(0);
  return fold.combine(builder, low, load_at(whole.getDataLayout().getTypeStoreSize(type)));
}

Value *fold_lanes(LaneValues &values, Instruction &call, const Fold &fold, Value *mask) {
  LaneBuilder &builder = values.builder();
  Value *operands = active_lanes(values, call.getOperand(0), mask, fold.identity(call.getType()));
  if (fold.kind != Fold::Kind::Reduce) {
    Value *sums = fold.scan_inclusive(builder, operands);
    return fold.kind == Fold::Kind::InclusiveScan
               ? sums
               : shift_in(builder, fold.identity(sums->getType()), sums, 1);
  }
  if (values.shape(&call).is_uniform()) {
    auto *load = dyn_cast<LoadInst>(values.vector(call.getOperand(0)));
    const bool comes_from_memory = !mask && load && load->isSimple() && builder.lanes() > 2 &&
                                   !isa<AllocaInst>(object_of(load->getPointerOperand())) &&
                                   load->getType()->getPrimitiveSizeInBits() > 128;
    return fold.reduce(builder, comes_from_memory ? combine_halves(*load, fold) : operands);
  }
  // The size is a constant, unless the program breaks that rule.
  Value *size = call.getOperand(1);
  return fold.reduce_clusters(
      builder, operands,
      values.shape(size).is_uniform()
          ? values.base(size)
          : builder.CreateIntMaxReduce(active_lanes(values, size, mask, builder.getInt32(1))));
}

Value *shuffle_lanes(LaneValues &values, Instruction &call) {
  LaneBuilder &builder = values.builder();
  Value *source = call.getOperand(0);
  Value *lane = call.getOperand(1);
  if (values.shape(source).is_uniform()) {
    return values.shape(&call).is_uniform() ? values.base(source) : values.vector(source);
  }
  Value *sources = builder.CreateFreeze(values.vector(source));
  if (values.shape(&call).is_uniform()) {
    return builder.CreateExtractElement(
        sources, builder.CreateAnd(builder.CreateFreeze(values.base(lane)), builder.lanes() - 1));
  }
  Value *indices = builder.CreateZExtOrTrunc(
      values.vector(lane), VectorType::getInteger(cast<VectorType>(sources->getType())));
  return Permutation{builder.lanes(), indices, {sources}}.emit(builder);
}

Value *ballot_lanes(LaneValues &values, Instruction &call, Value *mask) {
  LaneBuilder &builder = values.builder();
  Value *votes = active_lanes(values, call.getOperand(0), mask, builder.getFalse());
  return builder.CreateZExt(builder.mask_bits(votes), call.getType());
}

} // namespace

bool widen_sub_group_operation(LaneValues &values, Instruction &instruction, Value *mask) {
  if (is_yield(instruction)) {
    emit_yield(values.builder(), must_pause(instruction));
    return true;
  }
  using enum SubGroupOperation::Kind;
  const std::optional<SubGroupOperation> operation = SubGroupOperation::of(instruction);
  if (!operation || operation->kind == Meet) {
    return operation.has_value();
  }
  Value *result = operation->kind == Anchor    ? values.builder().getFalse()
                  : operation->kind == Shuffle ? shuffle_lanes(values, instruction)
                  : operation->kind == Ballot
                      ? ballot_lanes(values, instruction, mask)
                      : fold_lanes(values, instruction, operation->fold, mask);
  Forms &forms = values.define(&instruction);
  (values.shape(&instruction).is_uniform() ? forms.base : forms.vector) = result;
  return true;
}

} // namespace cpudev::compiler
