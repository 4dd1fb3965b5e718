#include "ir/cloning.hpp"

#include "ir/facts.hpp"

#include <llvm/IR/Instruction.h>
#include <llvm/IR/Module.h>

namespace cpudev::compiler {
using namespace llvm;

Instruction *copy_with_operands(const Instruction &instruction,
                                function_ref<Value *(Use &)> replacement) {
  Instruction *copy = instruction.clone();
  for (Use &operand : copy->operands()) {
    operand.set(replacement(operand));
  }
  return copy;
}

Function *create_sibling(Function &model, FunctionType *type, const Twine &name) {
  Function *sibling = Function::Create(type, GlobalValue::InternalLinkage, name);
  model.getParent()->getFunctionList().insert(model.getIterator(), sibling);
  for (const Attribute attribute : model.getAttributes().getFnAttrs()) {
    if (attribute.isStringAttribute() || attribute.hasAttribute(Attribute::UWTable)) {
      sibling->addFnAttr(attribute);
    }
  }
  sibling->setDoesNotThrow();
  clear_stage(*sibling);
  fact::scope.set(*sibling, fact::scope.of(model));
  return sibling;
}

Function *create_extended(Function &model, Type *result, ArrayRef<Type *> more, const Twine &name) {
  SmallVector<Type *> types(model.getFunctionType()->params());
  append_range(types, more);
  Function *extended = create_sibling(model, FunctionType::get(result, types, false), name);
  for (const Argument &parameter : model.args()) {
    const unsigned index = parameter.getArgNo();
    extended->getArg(index)->setName(parameter.getName());
    extended->addParamAttrs(
        index, AttrBuilder(model.getContext(), model.getAttributes().getParamAttrs(index)));
  }
  return extended;
}

} // namespace cpudev::compiler
