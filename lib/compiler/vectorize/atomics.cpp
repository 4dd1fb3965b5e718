#include "vectorize/atomics.hpp"

#include "ir/folds.hpp"
#include "ir/structured_control.hpp"
#include "vectorize/lane_by_lane.hpp"

#include <llvm/Analysis/VectorUtils.h>

namespace cpudev::compiler {
using namespace llvm;

namespace {

struct Combination {
  AtomicRMWInst::BinOp operation;
  Intrinsic::ID reduction;
  APInt (*neutral)(unsigned bits);
};

constexpr Combination combinations[] = {
    {AtomicRMWInst::Add, Intrinsic::vector_reduce_add, APInt::getZero},
    {AtomicRMWInst::Sub, Intrinsic::vector_reduce_add, APInt::getZero},
    {AtomicRMWInst::Or, Intrinsic::vector_reduce_or, APInt::getZero},
    {AtomicRMWInst::Xor, Intrinsic::vector_reduce_xor, APInt::getZero},
    {AtomicRMWInst::And, Intrinsic::vector_reduce_and, APInt::getAllOnes},
    {AtomicRMWInst::UMax, Intrinsic::vector_reduce_umax, APInt::getZero},
    {AtomicRMWInst::UMin, Intrinsic::vector_reduce_umin, APInt::getAllOnes},
    {AtomicRMWInst::Max, Intrinsic::vector_reduce_smax, APInt::getSignedMinValue},
    {AtomicRMWInst::Min, Intrinsic::vector_reduce_smin, APInt::getSignedMaxValue},
};

Value *exclusive_prefix_sums(LaneBuilder &builder, Value *amounts) {
  Value *sums = amounts;
  for (unsigned distance = 1; distance < builder.lanes(); distance *= 2) {
    Value *earlier = builder.CreateShuffleVector(
        Constant::getNullValue(sums->getType()), sums,
        createSequentialMask(builder.lanes() - distance, builder.lanes(), 0));
    sums = builder.CreateAdd(sums, earlier);
  }
  return builder.CreateSub(sums, amounts);
}

/// Applies the lanes' operands in turn to what it reads, and stores the outcome with one
/// compare-exchange. Gives what each lane saw.
Value *update_in_lane_order(LaneBuilder &builder, const AtomicRMWInst &atomic, Value *address,
                            const Fold &fold, Value *operands) {
  Type *bits = builder.getIntNTy(atomic.getType()->getScalarSizeInBits());
  LoadInst *first = builder.CreateAlignedLoad(bits, address, atomic.getAlign());
  first->setAtomic(AtomicOrdering::Monotonic, atomic.getSyncScopeID());
  AllocaInst *seen = add_variable(builder, bits);
  builder.CreateStore(first, seen);
  Value *results = PoisonValue::get(operands->getType());
  build_repeat(builder, [&] {
    Value *expected = read(builder, seen);
    Value *value = builder.CreateBitCast(expected, atomic.getType());
    for (const unsigned lane : seq(builder.lanes())) {
      results = builder.CreateInsertElement(results, value, lane);
      value = fold.combine(builder, value, builder.CreateExtractElement(operands, lane));
    }
    Value *outcome = builder.CreateAtomicCmpXchg(
        address, expected, builder.CreateBitCast(value, bits), atomic.getAlign(),
        atomic.getOrdering(), AtomicOrdering::Monotonic, atomic.getSyncScopeID());
    builder.CreateStore(builder.CreateExtractValue(outcome, 0), seen);
    return builder.CreateNot(builder.CreateExtractValue(outcome, 1));
  });
  return results;
}

void widen_real_update(LaneValues &values, AtomicRMWInst &atomic, Value *mask) {
  LaneBuilder &builder = values.builder();
  AtomicRMWInst::BinOp operation = atomic.getOperation();
  Value *operands = values.vector(atomic.getValOperand());
  if (operation == AtomicRMWInst::FSub) {
    operation = AtomicRMWInst::FAdd;
    operands = builder.CreateFNeg(operands);
  }
  const Fold fold{.operation = operation == AtomicRMWInst::FAdd   ? Fold::Operator::Add
                               : operation == AtomicRMWInst::FMin ? Fold::Operator::Min
                                                                  : Fold::Operator::Max};
  operands = builder.blend(mask, operands, fold.identity(operands->getType()));
  Value *address = values.base(atomic.getPointerOperand());
  if (atomic.use_empty()) {
    builder.CreateAtomicRMW(operation, address, fold.reduce(builder, operands), atomic.getAlign(),
                            atomic.getOrdering(), atomic.getSyncScopeID());
  } else {
    Value *results = update_in_lane_order(builder, atomic, address, fold, operands);
    values.define(&atomic).vector = results;
  }
}

} // namespace

void widen_atomic(LaneValues &values, AtomicRMWInst &atomic, Value *mask) {
  if (atomic.isFloatingPointOperation() && values.shape(atomic.getPointerOperand()).is_uniform()) {
    widen_real_update(values, atomic, mask);
    return;
  }
  LaneBuilder &builder = values.builder();
  const AtomicRMWInst::BinOp operation = atomic.getOperation();
  const auto *combination =
      find_if(combinations, [&](const Combination &row) { return row.operation == operation; });
  if (combination == std::end(combinations) ||
      !values.shape(atomic.getPointerOperand()).is_uniform() ||
      (!atomic.use_empty() && combination->reduction != Intrinsic::vector_reduce_add)) {
    Value *results = run_lane_by_lane(values, atomic, mask);
    values.define(&atomic).vector = results;
    return;
  }
  Value *neutral = builder.getInt(combination->neutral(atomic.getType()->getIntegerBitWidth()));
  Value *amounts =
      builder.blend(mask, values.vector(atomic.getValOperand()), builder.splat(neutral));
  Value *before =
      builder.CreateAtomicRMW(operation, values.base(atomic.getPointerOperand()),
                              builder.CreateUnaryIntrinsic(combination->reduction, amounts),
                              atomic.getAlign(), atomic.getOrdering(), atomic.getSyncScopeID());
  if (!atomic.use_empty()) {
    values.define(&atomic).vector =
        builder.CreateBinOp(operation == AtomicRMWInst::Add ? Instruction::Add : Instruction::Sub,
                            builder.splat(before), exclusive_prefix_sums(builder, amounts));
  }
}

} // namespace cpudev::compiler
