#include "ir/permutation.hpp"

#include "ir/types.hpp"

#include <llvm/IR/Module.h>

namespace cpudev::compiler {
using namespace llvm;

namespace {

constexpr StringLiteral permutation_prefix = "cpudev.permute.";

} // namespace

std::optional<Permutation> Permutation::of(const Instruction &instruction) {
  const auto *call = dyn_cast<CallInst>(&instruction);
  const Function *callee = call ? call->getCalledFunction() : nullptr;
  StringRef name = callee ? callee->getName() : "";
  unsigned segment = 0;
  if (!call || !name.consume_front(permutation_prefix) || name.consumeInteger(10, segment)) {
    return std::nullopt;
  }
  return Permutation{segment, call->getArgOperand(0), {call->arg_begin() + 1, call->arg_end()}};
}

Value *Permutation::emit(IRBuilderBase &builder) const {
  Type *type = sources.front()->getType();
  std::string name;
  raw_string_ostream(name) << permutation_prefix << segment << '.' << sources.size() << ".v"
                           << element_count(type) << *type->getScalarType();
  SmallVector<Value *, 3> arguments{indices};
  append_range(arguments, sources);
  const auto parameters = to_vector(map_range(arguments, std::mem_fn(&Value::getType)));
  Module &module = *builder.GetInsertBlock()->getModule();
  auto *callee = cast<Function>(
      module.getOrInsertFunction(name, FunctionType::get(type, parameters, false)).getCallee());
  callee->setDoesNotAccessMemory();
  callee->setDoesNotThrow();
  callee->setWillReturn();
  callee->setSpeculatable();
  return builder.CreateCall(callee, arguments);
}

int Permutation::origin(unsigned position, unsigned choice) const {
  const unsigned source = choice % choices() / segment;
  return static_cast<int>(source * element_count(indices->getType()) +
                          alignDown(position, segment) + choice % segment);
}

} // namespace cpudev::compiler
