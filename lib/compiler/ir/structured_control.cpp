#include "ir/structured_control.hpp"

#include <llvm/IR/MDBuilder.h>

namespace cpudev::compiler {
using namespace llvm;

BasicBlock *add_block(IRBuilderBase &builder, const Twine &name) {
  return BasicBlock::Create(builder.getContext(), name, builder.GetInsertBlock()->getParent());
}

AllocaInst *add_variable(IRBuilderBase &builder, Type *type) {
  BasicBlock &entry = builder.GetInsertBlock()->getParent()->getEntryBlock();
  AllocaInst *variable = IRBuilder<>(&entry, entry.begin()).CreateAlloca(type);
  variable->setAlignment(std::min(variable->getAlign(), Align(64)));
  return variable;
}

Value *read(IRBuilderBase &builder, AllocaInst *variable) {
  return builder.CreateAlignedLoad(variable->getAllocatedType(), variable, variable->getAlign());
}

Value *lesser(IRBuilderBase &builder, Value *one, Value *other) {
  return builder.CreateBinaryIntrinsic(Intrinsic::umin, one, other);
}

void branch_on(IRBuilderBase &builder, Value *condition, BasicBlock *taken, BasicBlock *otherwise,
               Odds odds) {
  MDBuilder weights(builder.getContext());
  builder.CreateCondBr(condition, taken, otherwise,
                       odds == Odds::Likely ? weights.createBranchWeights(200, 1) : nullptr);
}

void build_if(IRBuilderBase &builder, Value *condition, function_ref<void()> body) {
  BasicBlock *taken = add_block(builder);
  BasicBlock *after = add_block(builder);
  builder.CreateCondBr(condition, taken, after);
  builder.SetInsertPoint(taken);
  body();
  builder.CreateBr(after);
  builder.SetInsertPoint(after);
}

Value *build_choice(IRBuilderBase &builder, Value *condition, Odds odds,
                    function_ref<Value *()> taken, function_ref<Value *()> otherwise) {
  if (condition == builder.getTrue()) {
    return taken();
  }
  BasicBlock *starts[] = {add_block(builder), add_block(builder)};
  BasicBlock *after = add_block(builder);
  branch_on(builder, condition, starts[0], starts[1], odds);
  SmallVector<std::pair<Value *, BasicBlock *>, 2> results;
  for (BasicBlock *start : starts) {
    builder.SetInsertPoint(start);
    Value *result = start == starts[0] ? taken() : otherwise();
    results.emplace_back(result, builder.GetInsertBlock());
    builder.CreateBr(after);
  }
  builder.SetInsertPoint(after);
  if (!results[0].first) {
    return nullptr;
  }
  PHINode *merged = builder.CreatePHI(results[0].first->getType(), 2);
  for (const auto &[result, block] : results) {
    merged->addIncoming(result, block);
  }
  return merged;
}

void build_repeat(IRBuilderBase &builder, function_ref<Value *()> body) {
  BasicBlock *head = add_block(builder);
  builder.CreateBr(head);
  builder.SetInsertPoint(head);
  Value *again = body();
  BasicBlock *after = add_block(builder);
  builder.CreateCondBr(again, head, after);
  builder.SetInsertPoint(after);
}

void build_count(IRBuilderBase &builder, Value *end, Value *step,
                 function_ref<void(Value *)> body) {
  AllocaInst *counter = add_variable(builder, end->getType());
  builder.CreateStore(Constant::getNullValue(end->getType()), counter);
  build_repeat(builder, [&] {
    Value *index = read(builder, counter);
    body(index);
    Value *next = builder.CreateAdd(index, step, "", true, true);
    builder.CreateStore(next, counter);
    return builder.CreateICmpULT(next, end);
  });
}

} // namespace cpudev::compiler
