#include "transforms/resolve_address_spaces.hpp"

#include "analysis/private_memory.hpp"
#include "ir/intrinsics.hpp"
#include "ir/item.hpp"
#include "transforms/infer_address_spaces.hpp"
#include "transforms/optimize.hpp"

#include <llvm/Analysis/CaptureTracking.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>

namespace cpudev::compiler {
using namespace llvm;

namespace {

/// The alignment of a value that an item keeps.
constexpr uint64_t least_item_memory = 8;

bool uses_local_memory(const Function &item) {
  return any_of(item.args(), [](const Argument &parameter) {
    return is_local_pointer(parameter) && !parameter.use_empty();
  });
}

Value *space_at_run_time(CallInst &question, ArrayRef<AllocaInst *> variables, bool may_be_local) {
  Function &item = *question.getFunction();
  IRBuilder<> builder(&question);
  const auto address_of = [&](Value *pointer) {
    return builder.CreatePtrToInt(pointer, builder.getInt64Ty());
  };
  Value *address = address_of(question.getArgOperand(0));
  Value *answer = builder.getInt32(space::global_memory);
  const auto answer_within = [&](Value *start, Value *size, unsigned named) {
    Value *is_within = builder.CreateICmpULE(builder.CreateSub(address, start), size);
    answer = builder.CreateSelect(is_within, builder.getInt32(named), answer);
  };
  if (may_be_local) {
    Value *start = address_of(item.getArg(field::local_memory));
    Value *size = builder.CreateSub(address_of(item.getArg(field::item_memory)), start);
    answer_within(start,
                  builder.CreateSelect(builder.CreateIsNull(start), builder.getInt64(0), size),
                  space::local_memory);
  }
  for (AllocaInst *variable : variables) {
    answer_within(address_of(variable), builder.getInt64(private_stride(*variable)),
                  space::private_memory);
  }
  return answer;
}

} // namespace

void resolve_address_spaces(Function &item, Compilation &compilation) {
  if (infer_address_spaces(item)) {
    optimize(item, Passes::Item, compilation);
  }
  SmallVector<CallInst *> questions;
  for (Instruction &instruction : instructions(item)) {
    if (called_intrinsic(instruction) == ItemIntrinsic::AddressSpace) {
      questions.push_back(cast<CallInst>(&instruction));
    }
  }
  if (questions.empty()) {
    return;
  }
  SmallVector<AllocaInst *> variables = private_variables(item);
  erase_if(variables,
           [](const AllocaInst *variable) { return !PointerMayBeCaptured(variable, true, true); });
  for (AllocaInst *variable : reverse(variables)) {
    variable->moveBefore(item.getEntryBlock(), item.getEntryBlock().begin());
  }
  const bool may_be_local = uses_local_memory(item);
  if (may_be_local) {
    fact::item_memory_size.set(item, std::max(fact::item_memory_size.of(item), least_item_memory));
  }
  for (CallInst *question : questions) {
    question->replaceAllUsesWith(space_at_run_time(*question, variables, may_be_local));
    question->eraseFromParent();
  }
}

} // namespace cpudev::compiler
