#include "ir/debug_marks.hpp"

#include <llvm/IR/Module.h>

namespace cpudev::compiler {
using namespace llvm;

namespace {

/// Names the function, and the metadata on a variable's mark.
constexpr StringLiteral debug_mark_name = "cpudev.debug";

CallInst *call_debug_mark(IRBuilderBase &builder, ArrayRef<Value *> arguments) {
  FunctionCallee callee = builder.GetInsertBlock()->getModule()->getOrInsertFunction(
      debug_mark_name, FunctionType::get(builder.getVoidTy(), true));
  auto &function = *cast<Function>(callee.getCallee());
  function.setOnlyAccessesInaccessibleMemory();
  function.setDoesNotThrow();
  function.setWillReturn();
  return builder.CreateCall(callee, arguments);
}

} // namespace

std::optional<VariableMark> VariableMark::of(const Instruction &instruction) {
  const MDNode *node =
      is_debug_mark(instruction) ? instruction.getMetadata(debug_mark_name) : nullptr;
  if (!node) {
    return std::nullopt;
  }
  return VariableMark{instruction.getOperand(0), cast<DILocalVariable>(node->getOperand(0)),
                      cast<DIExpression>(node->getOperand(1))};
}

CallInst *VariableMark::emit(IRBuilderBase &builder) const {
  CallInst *call = call_debug_mark(builder, address);
  call->setMetadata(debug_mark_name, MDNode::get(builder.getContext(), {variable, expression}));
  return call;
}

CallInst *emit_line_mark(IRBuilderBase &builder) { return call_debug_mark(builder, {}); }

bool is_debug_mark(const Instruction &instruction) {
  const auto *call = dyn_cast<CallInst>(&instruction);
  return call && call->getFunctionType()->isVarArg() &&
         call->getCalledOperand()->getName() == debug_mark_name;
}

} // namespace cpudev::compiler
