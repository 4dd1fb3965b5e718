#include "ir/sub_group.hpp"

#include "ir/facts.hpp"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>

namespace cpudev::compiler {
using namespace llvm;

namespace {

constexpr StringLiteral sub_group_prefix = "cpudev.sub-group.";
constexpr StringLiteral yield_name = "cpudev.yield";
/// In the order of SubGroupOperation::Kind. A fold has its own text.
constexpr StringLiteral sub_group_kind_names[] = {"", "shuffle", "ballot", "meet", "anchor"};

} // namespace

std::optional<SubGroupOperation> SubGroupOperation::of(const Instruction &instruction) {
  const auto *call = dyn_cast<CallInst>(&instruction);
  const Function *callee = call && call->isConvergent() ? call->getCalledFunction() : nullptr;
  StringRef name = callee ? callee->getName() : "";
  if (!name.consume_front(sub_group_prefix)) {
    return std::nullopt;
  }
  if (const std::optional<Fold> found = Fold::take(name)) {
    return SubGroupOperation{Kind::Fold, *found};
  }
  return SubGroupOperation{
      static_cast<Kind>(find(sub_group_kind_names, name.split('.').first) - sub_group_kind_names)};
}

Value *SubGroupOperation::emit(IRBuilderBase &builder, ArrayRef<Value *> operands) const {
  std::string name;
  raw_string_ostream stream(name);
  stream << sub_group_prefix << sub_group_kind_names[to_underlying(kind)]
         << (kind == Kind::Fold ? fold.text() : "");
  Type *result = kind == Kind::Ballot   ? builder.getInt64Ty()
                 : kind == Kind::Anchor ? builder.getInt1Ty()
                                        : builder.getVoidTy();
  if (kind == Kind::Fold || kind == Kind::Shuffle) {
    result = operands[0]->getType();
    stream << '.' << *result;
  }
  const auto parameters = to_vector(map_range(operands, std::mem_fn(&Value::getType)));
  Module &module = *builder.GetInsertBlock()->getModule();
  auto *callee = cast<Function>(
      module.getOrInsertFunction(name, FunctionType::get(result, parameters, false)).getCallee());
  callee->setConvergent();
  callee->setOnlyAccessesInaccessibleMemory();
  callee->setDoesNotThrow();
  callee->setWillReturn();
  return builder.CreateCall(callee, operands);
}

bool is_sub_group_operation(const Instruction &instruction) {
  return SubGroupOperation::of(instruction).has_value();
}

bool is_anchor(const Instruction &instruction) {
  const std::optional<SubGroupOperation> operation = SubGroupOperation::of(instruction);
  return operation && operation->kind == SubGroupOperation::Kind::Anchor;
}

void emit_yield(IRBuilderBase &builder, bool must_pause) {
  Module &module = *builder.GetInsertBlock()->getModule();
  auto *callee = cast<Function>(
      module.getOrInsertFunction(yield_name, builder.getVoidTy(), builder.getInt1Ty()).getCallee());
  callee->setOnlyAccessesInaccessibleMemory();
  callee->setDoesNotThrow();
  callee->setWillReturn();
  // Merging two calls would make the operand a variable.
  callee->addFnAttr(Attribute::NoMerge);
  builder.CreateCall(callee, builder.getInt1(must_pause));
}

bool is_yield(const Instruction &instruction) {
  const auto *call = dyn_cast<CallInst>(&instruction);
  return call && call->getCalledOperand()->getName() == yield_name;
}

bool must_pause(const Instruction &yield) {
  return cast<ConstantInt>(yield.getOperand(0))->isOne();
}

bool needs_lockstep(const Instruction &instruction) {
  return is_yield(instruction) || (is_sub_group_operation(instruction) && !is_anchor(instruction));
}

bool runs_in_lockstep(const Function &region) {
  return fact::sub_group_size.of(region) != 0 && any_of(instructions(region), needs_lockstep);
}

} // namespace cpudev::compiler
