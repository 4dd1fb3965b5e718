#include "frontend/check_program.hpp"

#include "common/failure.hpp"
#include "frontend/clang_module.hpp"
#include "ir/builtin.hpp"
#include "ir/source_name.hpp"

#include <llvm/IR/Constants.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>

namespace cpudev::compiler {
using namespace llvm;

namespace {

std::string quoted_name(const GlobalValue &value) {
  const auto *function = dyn_cast<Function>(&value);
  return concat('\'', function ? source_name(*function) : value.getName(), '\'');
}

std::string first_user(const GlobalValue &value) {
  for (const User *user : value.users()) {
    if (const auto *instruction = dyn_cast<Instruction>(user)) {
      return concat(" in ", quoted_name(*instruction->getFunction()));
    }
  }
  return {};
}

bool is_defined_later(const GlobalValue &value) {
  const auto *function = dyn_cast<Function>(&value);
  return function && (function->getIntrinsicID() != Intrinsic::not_intrinsic ||
                      function->getName().starts_with(builtin_prefix));
}

void check_definitions(const Module &module) {
  for (const GlobalValue &value : module.global_values()) {
    if (value.isDeclaration() && !is_defined_later(value)) {
      fail_build(quoted_name(value), " is used", first_user(value), " but is not defined");
    }
  }
}

void check_calls(const Function &caller) {
  for (const Instruction &instruction : instructions(caller)) {
    const auto *call = dyn_cast<CallBase>(&instruction);
    if (!call || call->isInlineAsm()) {
      continue;
    }
    const auto *callee = dyn_cast<Function>(call->getCalledOperand());
    if (!callee) {
      fail_build(quoted_name(caller), " calls through a pointer, which OpenCL C does not allow");
    }
    if (call->getFunctionType() != callee->getFunctionType()) {
      fail_build(quoted_name(caller), " calls ", quoted_name(*callee),
                 " with other types than its definition has");
    }
  }
}

bool is_callee(const Use &use) {
  const auto *call = dyn_cast<CallBase>(use.getUser());
  return call && call->isCallee(&use);
}

/// The attributes `used` and `annotate` list a function in an array that no code reads.
bool gives_code_the_address(const Use &use) {
  const User *user = use.getUser();
  if (const auto *holder = dyn_cast<GlobalValue>(user)) {
    return !holder->hasAppendingLinkage();
  }
  return isa<Constant>(user)
             ? !isa<BlockAddress>(user) && any_of(user->uses(), gives_code_the_address)
             : !is_callee(use);
}

void check_address_not_taken(const Function &function) {
  if (function.isDeclaration() ? !all_of(function.uses(), is_callee)
                               : any_of(function.uses(), gives_code_the_address)) {
    fail_build("the address of ", quoted_name(function),
               " is taken, which OpenCL C does not allow");
  }
}

} // namespace

void check_features(Module &module) {
  for (const Function &function : module) {
    if (function.hasFnAttribute(absent_feature_attribute)) {
      fail_build(function.getFnAttribute(absent_feature_attribute).getValueAsString());
    }
  }
}

void check_program(Module &module) {
  check_definitions(module);
  for (const Function &function : module) {
    check_calls(function);
    check_address_not_taken(function);
  }
}

} // namespace cpudev::compiler
