#include "workgroup/active_count.hpp"

#include "ir/cloning.hpp"

namespace cpudev::compiler {
using namespace llvm;

Value *hoist_from_region(IRBuilderBase &builder, Value *value, ArrayRef<Value *> arguments) {
  if (const auto *parameter = dyn_cast<Argument>(value)) {
    return arguments[parameter->getArgNo()];
  }
  const auto *instruction = dyn_cast<Instruction>(value);
  if (!instruction) {
    return value;
  }
  Instruction *copy = copy_with_operands(
      *instruction, [&](Use &operand) { return hoist_from_region(builder, operand, arguments); });
  // The copy runs even if no item would have reached the original.
  copy->dropUBImplyingAttrsAndMetadata();
  return builder.Insert(copy);
}

namespace {

Value *count_within(IRBuilderBase &builder, const ActiveItems::Bound &bound, Value *count,
                    ArrayRef<Value *> arguments) {
  Value *limit = builder.CreateFreeze(hoist_from_region(builder, bound.limit, arguments));
  Type *type = limit->getType();
  if (bound.is_signed) {
    limit = builder.CreateBinaryIntrinsic(Intrinsic::smax, limit, ConstantInt::get(type, 0));
  }
  limit = builder.CreateBinaryIntrinsic(bound.inclusive ? Intrinsic::uadd_sat : Intrinsic::umax,
                                        limit, ConstantInt::get(type, 1));
  limit = builder.CreateBinaryIntrinsic(Intrinsic::umin, limit, builder.CreateZExt(count, type));
  return builder.CreateTrunc(limit, count->getType());
}

} // namespace

Value *emit_active_count(IRBuilderBase &builder, const ActiveItems &active, unsigned axis,
                         Value *count, ArrayRef<Value *> arguments) {
  if (!active.is_bounded(axis)) {
    return count;
  }
  Value *most = builder.getInt32(1);
  if (!active.is_one_item(axis)) {
    for (const ActiveItems::Bound &bound : active.bounds(axis)) {
      most = builder.CreateBinaryIntrinsic(Intrinsic::umax, most,
                                           count_within(builder, bound, count, arguments));
    }
  }
  return most;
}

} // namespace cpudev::compiler
