#include "transforms/resolve_queries.hpp"

#include "ir/folding_builder.hpp"
#include "ir/intrinsics.hpp"
#include "ir/item.hpp"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>

namespace cpudev::compiler {
using namespace llvm;

namespace {

struct AxisQuery {
  ItemIntrinsic intrinsic;
  unsigned first_field;
  /// The answer for an axis that does not exist.
  unsigned beyond;
};

constexpr AxisQuery axis_queries[] = {
    {ItemIntrinsic::GlobalId, field::global_id, 0},
    {ItemIntrinsic::LocalId, field::local_id, 0},
    {ItemIntrinsic::GroupId, field::group_id, 0},
    {ItemIntrinsic::LocalSize, field::local_size, 1},
    {ItemIntrinsic::WholeLocalSize, field::whole_local_size, 1},
    {ItemIntrinsic::GlobalSize, field::global_size, 1},
    {ItemIntrinsic::GlobalOffset, field::global_offset, 0},
    {ItemIntrinsic::GroupCount, field::group_count, 1},
};

Value *wide_field(FoldingBuilder &builder, unsigned index) {
  return builder.CreateZExt(builder.GetInsertBlock()->getParent()->getArg(index),
                            builder.getInt64Ty());
}

Value *linear_id(FoldingBuilder &builder, bool global) {
  Value *linear = builder.getInt64(0);
  for (unsigned axis = axes; axis-- > 0;) {
    Value *id = wide_field(builder, (global ? field::global_id : field::local_id) + axis);
    if (global) {
      id = builder.CreateSub(id, wide_field(builder, field::global_offset + axis));
    }
    Value *size = wide_field(builder, (global ? field::global_size : field::local_size) + axis);
    linear = builder.CreateAdd(builder.CreateMul(linear, size), id);
  }
  return linear;
}

Value *field_on_axis(FoldingBuilder &builder, const AxisQuery &query, Value *wanted_axis) {
  Value *answer = builder.getInt64(query.beyond);
  for (unsigned axis = 0; axis < axes; ++axis) {
    Value *asked = builder.CreateICmpEQ(wanted_axis, builder.getInt32(axis));
    if (asked != builder.getFalse()) {
      answer = builder.CreateSelect(asked, wide_field(builder, query.first_field + axis), answer);
    }
  }
  return answer;
}

/// Null if the intrinsic is no query.
Value *answer_query(Instruction &call, ItemIntrinsic intrinsic) {
  Function &item = *call.getFunction();
  FoldingBuilder builder(item);
  builder.SetInsertPoint(&call);
  const auto *query =
      find_if(axis_queries, [&](const AxisQuery &row) { return row.intrinsic == intrinsic; });
  if (query != std::end(axis_queries)) {
    return field_on_axis(builder, *query, call.getOperand(0));
  }
  if (intrinsic == ItemIntrinsic::GlobalLinearId || intrinsic == ItemIntrinsic::LocalLinearId) {
    return linear_id(builder, intrinsic == ItemIntrinsic::GlobalLinearId);
  }
  if (intrinsic == ItemIntrinsic::Rank) {
    return item.getArg(field::rank);
  }
  return intrinsic == ItemIntrinsic::Services ? item.getArg(field::services) : nullptr;
}

/// LLVM would turn `(long)(int)id` into shifts, which hide that the lanes are consecutive.
void use_narrow_ids(Function &item) {
  for (unsigned axis = 0; axis < axes; ++axis) {
    Argument *narrow = item.getArg(field::narrow_global_id + axis);
    for (User *user : make_early_inc_range(item.getArg(field::global_id + axis)->users())) {
      if (isa<TruncInst>(user) && user->getType() == narrow->getType()) {
        user->replaceAllUsesWith(narrow);
        cast<Instruction>(user)->eraseFromParent();
      }
    }
  }
}

} // namespace

void resolve_queries(Function &item) {
  for (Instruction &instruction : make_early_inc_range(instructions(item))) {
    const std::optional<ItemIntrinsic> intrinsic = called_intrinsic(instruction);
    if (Value *answer = intrinsic ? answer_query(instruction, *intrinsic) : nullptr) {
      instruction.replaceAllUsesWith(answer);
      instruction.eraseFromParent();
    }
  }
  use_narrow_ids(item);
}

} // namespace cpudev::compiler
