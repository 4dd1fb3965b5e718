// The work-group functions. One thread runs a group, so a fold needs no tree. All work-items leave
// their operands in a column, the first folds that in vectors, and all read the other column:
//
//   operands[id] = x; barrier; if (id == 0) fold(operands, results); barrier; return results[id];
//
// The results are written only between the barriers, and the operands are read only there. So the
// next work-group function may follow at once.
#include "builtins/collectives.hpp"

#include "ir/column_fold.hpp"
#include "ir/facts.hpp"
#include "ir/item.hpp"
#include "ir/structured_control.hpp"

#include <llvm/Analysis/VectorUtils.h>

namespace cpudev::compiler {
using namespace llvm;

namespace {

constexpr unsigned column_lanes = 16;
constexpr unsigned block_vectors = 4;
constexpr unsigned block_lanes = block_vectors * column_lanes;
enum GroupColumn : uint8_t { operand_column, result_column };

Value *column(Definition &body, GroupColumn number) {
  return call_intrinsic(body, ItemIntrinsic::GroupColumn, body.getInt32(number));
}

void wait_for_group(Definition &body) {
  call_intrinsic(body, ItemIntrinsic::Barrier, body.getInt32(0));
}

/// Runs `work` in the work-item that has these local ids. Nested tests of single axes let the item
/// loops skip the others.
void build_for_item(Definition &body, ArrayRef<Value *> ids, function_ref<void()> work) {
  if (ids.empty()) {
    work();
    return;
  }
  Value *own = call_intrinsic(body, ItemIntrinsic::LocalId, body.getInt32(ids.size() - 1));
  build_if(body, body.CreateICmpEQ(own, ids.back()),
           [&] { build_for_item(body, ids.drop_back(), work); });
}

/// Reduces the first `count` operands, a multiple of `block_lanes`, to one vector. The vectors of a
/// block have a total each, so that no addition waits for the one before it.
Value *reduce_blocks(IRBuilderBase &builder, const Fold &fold, Type *type, Value *operands,
                     Value *count) {
  SmallVector<AllocaInst *> totals;
  for (unsigned part = 0; part < block_vectors; ++part) {
    totals.push_back(add_variable(builder, type));
    builder.CreateStore(fold.identity(type), totals.back());
  }
  build_count(builder, count, builder.getInt32(block_lanes), [&](Value *index) {
    Value *block = builder.CreateInBoundsGEP(type->getScalarType(), operands, index);
    for (const auto [part, total] : enumerate(totals)) {
      Value *address = builder.CreateConstInBoundsGEP1_64(type, block, part);
      Value *next = builder.CreateAlignedLoad(type, address, Align(1));
      builder.CreateStore(fold.combine(builder, read(builder, total), next), total);
    }
  });
  const auto pair_from = [&](unsigned part) {
    Value *first = read(builder, totals[part]);
    return fold.combine(builder, first, read(builder, totals[part + 1]));
  };
  Value *first = pair_from(0);
  return fold.combine(builder, first, pair_from(2));
}

void emit_column_fold(Function &function, const Fold &fold, Type *element) {
  IRBuilder<> builder(BasicBlock::Create(function.getContext(), "", &function));
  Value *operands = function.getArg(0);
  Value *results = function.getArg(1);
  Value *count = function.getArg(column_count_argument);
  Type *type = FixedVectorType::get(element, column_lanes);
  const auto at = [&](Value *start, Value *index) {
    return builder.CreateInBoundsGEP(element, start, index);
  };
  AllocaInst *total = add_variable(builder, type);
  builder.CreateStore(fold.identity(type), total);
  if (fold.kind == Fold::Kind::Reduce) {
    Value *in_blocks = builder.CreateAnd(count, builder.getInt32(~(block_lanes - 1)));
    build_if(builder, builder.CreateIsNotNull(in_blocks), [&] {
      builder.CreateStore(reduce_blocks(builder, fold, type, operands, in_blocks), total);
    });
    operands = at(operands, in_blocks);
    count = builder.CreateSub(count, in_blocks);
  }
  const auto fold_vector = [&](Value *index) {
    Value *next = builder.CreateAlignedLoad(type, at(operands, index), Align(1));
    Value *before = read(builder, total);
    if (fold.kind == Fold::Kind::Reduce) {
      builder.CreateStore(fold.combine(builder, before, next), total);
      return;
    }
    Value *own = fold.scan_inclusive(builder, next);
    Value *sums = fold.combine(builder, before, own);
    builder.CreateAlignedStore(
        fold.kind == Fold::Kind::InclusiveScan ? sums : shift_in(builder, before, sums, 1),
        at(results, index), Align(1));
    Value *last =
        builder.CreateShuffleVector(own, SmallVector<int>(column_lanes, column_lanes - 1));
    builder.CreateStore(fold.combine(builder, before, last), total);
  };
  build_if(builder, builder.CreateIsNotNull(count), [&] {
    // The columns have room for the rest of the last vector.
    builder.CreateAlignedStore(fold.identity(type), at(operands, count), Align(1));
    build_count(builder, count, builder.getInt32(column_lanes), fold_vector);
  });
  if (fold.kind == Fold::Kind::Reduce) {
    builder.CreateStore(fold.reduce(builder, read(builder, total)), results);
  }
  builder.CreateRetVoid();
}

Function *column_fold(Definition &body, const Fold &fold, Type *element) {
  std::string name;
  raw_string_ostream(name) << reserved_prefix << "column." << fold.text() << '.' << *element;
  Module &module = *body.function.getParent();
  auto *function = cast<Function>(module
                                      .getOrInsertFunction(name, body.getVoidTy(), body.getPtrTy(),
                                                           body.getPtrTy(), body.getInt32Ty())
                                      .getCallee());
  if (function->empty()) {
    function->setLinkage(Function::InternalLinkage);
    function->setDoesNotThrow();
    function->setWillReturn();
    function->setOnlyAccessesArgMemory();
    fact::outlined.set(*function);
    if (fold.kind == Fold::Kind::Reduce) {
      fact::reduces_column.set(*function);
    }
    emit_column_fold(*function, fold, element);
  }
  return function;
}

Value *fold_group(Definition &body, const Fold &fold, Value *operand) {
  Type *type = operand->getType();
  Value *id = call_intrinsic(body, ItemIntrinsic::LocalLinearId);
  body.CreateStore(operand, body.CreateInBoundsGEP(type, column(body, operand_column), id));
  wait_for_group(body);
  build_for_item(body, SmallVector<Value *>(axes, body.getInt64(0)), [&] {
    body.CreateCall(column_fold(body, fold, type),
                    {column(body, operand_column), column(body, result_column),
                     count_items(body, ItemIntrinsic::LocalSize)});
  });
  wait_for_group(body);
  Value *results = column(body, result_column);
  return body.CreateLoad(
      type, fold.kind == Fold::Kind::Reduce ? results : body.CreateInBoundsGEP(type, results, id));
}

Value *broadcast_in_group(Definition &body) {
  SmallVector<Value *> ids(make_pointer_range(drop_begin(body.function.args())));
  ids.resize(axes, body.getInt64(0));
  build_for_item(body, ids,
                 [&] { body.CreateStore(body.argument(0), column(body, operand_column)); });
  wait_for_group(body);
  Value *result = body.CreateLoad(body.result_type(), column(body, operand_column));
  wait_for_group(body);
  return result;
}

} // namespace

Value *generate_work_group(Definition &body) {
  StringRef name = body.overload.name;
  if (!name.consume_front("work_group_")) {
    return nullptr;
  }
  if (name == "broadcast") {
    const auto fits = [&](StringRef prototype) { return has_prototype(body, prototype); };
    return fits("S:Sz") || fits("S:Szz") || fits("S:Szzz") ? broadcast_in_group(body) : nullptr;
  }
  const std::optional<NamedFold> named =
      NamedFold::parse(body, name == "all"   ? "reduce_logical_and"
                             : name == "any" ? "reduce_logical_or"
                                             : name);
  return named && has_prototype(body, "S:S")
             ? named->apply(body,
                            [&](Value *operand) { return fold_group(body, named->fold, operand); })
             : nullptr;
}

} // namespace cpudev::compiler
