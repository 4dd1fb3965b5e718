#include "frontend/adapt_calls.hpp"

#include "frontend/demangle.hpp"
#include "ir/address_space.hpp"
#include "ir/builtin.hpp"

#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringMap.h>
#include <llvm/IR/IRBuilder.h>

namespace cpudev::compiler {
using namespace llvm;

namespace {

Type *as_if_private(Type *type) {
  return type == PointerType::get(type->getContext(), space::generic_memory)
             ? PointerType::get(type->getContext(), space::private_memory)
             : type;
}

FunctionType *with_private_pointers(const FunctionType &type) {
  return FunctionType::get(as_if_private(type.getReturnType()),
                           to_vector(map_range(type.params(), as_if_private)), type.isVarArg());
}

std::string name_as_if_private(const Function &function) {
  const std::string name = readable_name(function.getName());
  return llvm::join(split(name, address_space_qualifiers[space::generic_memory]), "");
}

void resolve_overloads(Module &module) {
  StringMap<Function *> definitions;
  for (Function &function : module) {
    if (!function.isDeclaration() && !function.hasLocalLinkage()) {
      definitions.try_emplace(name_as_if_private(function), &function);
    }
  }
  for (Function &function : make_early_inc_range(module)) {
    Function *definition = function.isDeclaration() && is_mangled(function.getName())
                               ? definitions.lookup(name_as_if_private(function))
                               : nullptr;
    // Functions of different C++ namespaces have one readable name.
    if (definition && readable_name(definition->getName()) != readable_name(function.getName())) {
      function.replaceAllUsesWith(definition);
      function.eraseFromParent();
    }
  }
}

void cast_at_call(CallInst &call, Function &callee) {
  IRBuilder<> builder(&call);
  SmallVector<Value *> arguments(call.args());
  for (const auto &[argument, parameter] : zip(arguments, callee.args())) {
    argument = builder.CreateAddrSpaceCast(argument, parameter.getType());
  }
  CallInst *adapted = builder.CreateCall(&callee, arguments);
  adapted->setAttributes(call.getAttributes());
  adapted->setCallingConv(call.getCallingConv());
  call.replaceAllUsesWith(builder.CreateAddrSpaceCast(adapted, call.getType()));
  call.eraseFromParent();
}

} // namespace

void adapt_calls(Module &module) {
  resolve_overloads(module);
  for (Function &function : module) {
    const FunctionType &type = *function.getFunctionType();
    for (User *user : make_early_inc_range(function.users())) {
      auto *call = dyn_cast<CallInst>(user);
      if (call && call->getCalledOperand() == &function && call->getFunctionType() != &type &&
          with_private_pointers(*call->getFunctionType()) == with_private_pointers(type)) {
        cast_at_call(*call, function);
      }
    }
  }
}

} // namespace cpudev::compiler
