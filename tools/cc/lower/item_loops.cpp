#include "item_loops.hpp"

#include "control.hpp"
#include "inlining.hpp"

#include <llvm/IR/DIBuilder.h>

namespace cpudev::cc {
using namespace llvm;

namespace {

/// The arguments for the item that is `distance` further on `axis`.
Arguments moved_along(IRBuilderBase &builder, const Function &region, Arguments arguments,
                      unsigned axis, Value *distance) {
  // Where groups are joined local ids are unused, and would pass their declared range.
  const auto add = [&](unsigned index, Value *amount, bool never_wraps) {
    if (!region.getArg(index)->use_empty()) {
      arguments[index] = builder.CreateAdd(arguments[index], amount, "", never_wraps, never_wraps);
    }
  };
  arguments[field::global_id + axis] = builder.CreateAdd(
      arguments[field::global_id + axis], builder.CreateZExt(distance, builder.getInt64Ty()));
  add(field::narrow_global_id + axis, distance, false);
  add(field::local_id + axis, distance, true);
  for (unsigned lower = 0; lower < axis; ++lower) {
    distance = builder.CreateMul(distance, arguments[field::local_size + lower]);
  }
  add(field::item_index, distance, true);
  return arguments;
}

/// Whether `count` items from the one of `arguments` stay within one multiple of 2^31. Vector code
/// takes for granted that 32-bit ids do not wrap.
Value *ids_are_consecutive(IRBuilderBase &builder, const Arguments &arguments, Value *count) {
  Value *first = builder.CreateTrunc(arguments[field::global_id], builder.getInt32Ty());
  Value *last = builder.CreateAdd(first, builder.CreateSub(count, builder.getInt32(1)));
  return builder.CreateIsNotNeg(builder.CreateXor(first, last));
}

Value *lesser(IRBuilderBase &builder, Value *one, Value *other) {
  return builder.CreateBinaryIntrinsic(Intrinsic::umin, one, other);
}

void emit_scalar_row(KernelFunctionBuilder &builder, Function &region, const Arguments &first,
                     Value *count) {
  build_count(builder, count, builder.getInt32(1), [&](Value *x) {
    builder.call_inline(region, moved_along(builder, region, first, 0, x));
  });
}

void emit_masked_row(KernelFunctionBuilder &builder, const RegionCode &code, const Arguments &first,
                     Value *count) {
  Value *step = builder.CreateSelect(ids_are_consecutive(builder, first, count),
                                     builder.getInt32(code.masked_lanes), builder.getInt32(1));
  build_count(builder, count, step, [&](Value *x) {
    Arguments arguments = moved_along(builder, *code.scalar, first, 0, x);
    arguments.push_back(lesser(builder, step, builder.CreateSub(count, x)));
    builder.call_inline(*code.masked, arguments);
  });
}

/// Runs any number of items that the wide form leaves. As a function of its own, it keeps its
/// set-up and its registers out of the wide loop.
Function *build_remainder(const RegionCode &code, DISubprogram *scope, Optimizer &optimizer) {
  Function &region = *code.scalar;
  Function *remainder =
      create_extended(region, region.getReturnType(), {Type::getInt32Ty(region.getContext())},
                      region.getName() + ".edge");
  remainder->addFnAttr(Attribute::NoInline);
  KernelFunctionBuilder builder(*remainder, scope);
  Arguments first(make_pointer_range(remainder->args()));
  Value *count = first.pop_back_val();
  Value *enough = code.most_scalar_items == 0
                      ? builder.getTrue()
                      : builder.CreateICmpUGT(count, builder.getInt32(code.most_scalar_items));
  build_choice(
      builder, enough, Odds::Even,
      [&] { return emit_masked_row(builder, code, first, count), nullptr; },
      [&] { return emit_scalar_row(builder, region, first, count), nullptr; });
  builder.CreateRetVoid();
  builder.finish(optimizer, Pipeline::VectorLoops);
  return remainder;
}

/// The remainder gets a copy of the slots, so that the wide loop can keep them in registers.
void call_remainder(IRBuilderBase &builder, Function &remainder, Arguments arguments, Value *count,
                    AllocaInst &slots) {
  arguments.push_back(count);
  auto *type = cast<StructType>(slots.getAllocatedType());
  AllocaInst *copy = add_variable(builder, type);
  arguments[field::group_slots] = copy;
  const auto transfer = [&](Value *to, Value *from) {
    if (!remainder.getArg(field::group_slots)->use_empty()) {
      builder.CreateStore(builder.CreateLoad(type, from), to);
    }
  };
  transfer(copy, &slots);
  builder.CreateCall(&remainder, arguments);
  transfer(&slots, copy);
}

void emit_vector_row(KernelFunctionBuilder &builder, const RegionCode &code, Function &remainder,
                     const Arguments &first, Value *count, AllocaInst &slots) {
  Value *lanes = builder.getInt32(code.wide_lanes);
  Value *wide_count = count;
  if (!code.scalar->getArg(field::global_id)->use_empty() ||
      !code.scalar->getArg(field::narrow_global_id)->use_empty()) {
    wide_count = builder.CreateSelect(ids_are_consecutive(builder, first, count), count,
                                      builder.getInt32(0));
  }
  AllocaInst *done = add_variable(builder, builder.getInt32Ty());
  builder.CreateStore(builder.getInt32(0), done);
  BasicBlock *resume = add_block(builder, "row");
  BasicBlock *test = add_block(builder, "wide.test");
  BasicBlock *wide = add_block(builder, "wide");
  BasicBlock *advance = add_block(builder, "wide.next");
  BasicBlock *ending = add_block(builder, "wide.end");
  BasicBlock *edge = add_block(builder, "edge");
  BasicBlock *after = add_block(builder, "row.end");
  builder.CreateBr(resume);

  builder.SetInsertPoint(resume);
  builder.CreateBr(test);
  builder.SetInsertPoint(test);
  Value *x = read(builder, done);
  Value *next = builder.CreateAdd(x, lanes, "", true, true);
  builder.CreateCondBr(builder.CreateICmpULE(next, wide_count), wide, ending);
  builder.SetInsertPoint(wide);
  branch_on(builder,
            builder.call_inline(*code.wide, moved_along(builder, *code.scalar, first, 0, x)),
            advance, edge, Odds::Likely);
  builder.SetInsertPoint(advance);
  builder.CreateStore(next, done);
  builder.CreateBr(test);

  builder.SetInsertPoint(ending);
  branch_on(builder, builder.CreateICmpUGE(x, count), after, edge, Odds::Likely);
  builder.SetInsertPoint(edge);
  call_remainder(builder, remainder, moved_along(builder, *code.scalar, first, 0, x),
                 lesser(builder, lanes, builder.CreateSub(count, x)), slots);
  builder.CreateStore(next, done);
  builder.CreateCondBr(builder.CreateICmpULT(next, count), resume, after);
  builder.SetInsertPoint(after);
}

} // namespace

KernelFunctionBuilder::KernelFunctionBuilder(Function &function, DISubprogram *scope)
    : IRBuilder(BasicBlock::Create(function.getContext(), "", &function)), function_(function),
      scope_(scope) {
  if (scope) {
    DIBuilder debug(*function.getParent(), true, scope->getUnit());
    DISubprogram *own = debug.createFunction(
        scope->getFile(), scope->getName(), "", scope->getFile(), scope->getLine(),
        scope->getType(), scope->getScopeLine(), DINode::FlagArtificial, scope->getSPFlags());
    debug.finalizeSubprogram(own);
    function.setSubprogram(own);
    SetCurrentDebugLocation(DILocation::get(function.getContext(), scope->getLine(), 0, own));
  }
}

Value *KernelFunctionBuilder::call_inline(Function &callee, ArrayRef<Value *> arguments) {
  calls_.push_back(CreateCall(&callee, arguments));
  return calls_.back();
}

void KernelFunctionBuilder::finish(Optimizer &optimizer, Pipeline pipeline) {
  for (CallInst *call : calls_) {
    inline_call(*call);
  }
  optimizer.run(function_, Pipeline::Promote);
  optimizer.run(function_, pipeline);
}

void emit_item_loops(KernelFunctionBuilder &builder, const RegionCode &code, const Arguments &first,
                     std::array<Value *, axes> counts, AllocaInst &slots, Optimizer &optimizer) {
  for (unsigned axis = 0; axis < axes; ++axis) {
    counts[axis] = code.extent.emit(builder, axis, counts[axis], first);
  }
  Function &region = *code.scalar;
  Function *remainder =
      code.wide ? build_remainder(code, builder.kernel_scope(), optimizer) : nullptr;
  // One loop over the rows of both upper axes costs each group less than two nested ones.
  AllocaInst *y = add_variable(builder, builder.getInt32Ty());
  AllocaInst *z = add_variable(builder, builder.getInt32Ty());
  builder.CreateStore(builder.getInt32(0), y);
  builder.CreateStore(builder.getInt32(0), z);
  build_repeat(builder, [&] {
    const Arguments row =
        moved_along(builder, region, moved_along(builder, region, first, 2, read(builder, z)), 1,
                    read(builder, y));
    if (remainder) {
      emit_vector_row(builder, code, *remainder, row, counts[0], slots);
    } else {
      emit_scalar_row(builder, region, row, counts[0]);
    }
    Value *next_y = builder.CreateAdd(read(builder, y), builder.getInt32(1));
    Value *wraps = builder.CreateICmpEQ(next_y, counts[1]);
    Value *next_z =
        builder.CreateAdd(read(builder, z), builder.CreateZExt(wraps, builder.getInt32Ty()));
    builder.CreateStore(builder.CreateSelect(wraps, builder.getInt32(0), next_y), y);
    builder.CreateStore(next_z, z);
    return builder.CreateICmpULT(next_z, counts[2]);
  });
}

} // namespace cpudev::cc
