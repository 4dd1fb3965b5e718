#include "builtins/link_builtins.hpp"

#include "builtins/generate.hpp"
#include "common/failure.hpp"

#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/Verifier.h>

namespace cpudev::compiler {
namespace {

/// False if the function is the library's own, or no built-in.
bool generate_body(llvm::Function &function, const MangledName &overload, Library &library) {
  Definition body(function, overload, library);
  // The last one reads the library, which the others seldom need.
  for (const auto define :
       {define_atomic, define_conversion, define_selection, define_transfer, define_elementwise}) {
    if (llvm::Value *result = define(body)) {
      body.CreateRet(body.result_type()->isVoidTy() ? nullptr : result);
      // A program may have declared an overload of its own, and left it undefined.
      if (llvm::verifyFunction(function)) {
        break;
      }
      function.setLinkage(llvm::Function::InternalLinkage);
      return true;
    }
  }
  function.deleteBody();
  return false;
}

} // namespace

void link_builtins(llvm::Module &module, Compilation &compilation) {
  remove_events(module);
  Library library(module, compilation.machine.llvm());
  llvm::Function *printf = module.getFunction("printf");
  if (printf != nullptr && printf->isDeclaration()) {
    expand_printf(*printf, library);
  }
  for (llvm::Function &function : llvm::make_early_inc_range(module)) {
    const std::optional<MangledName> overload = MangledName::parse(function.getName());
    if (!overload || !function.isDeclaration()) {
      continue;
    }
    if (function.use_empty()) {
      function.eraseFromParent();
    } else if (!generate_body(function, *overload, library) &&
               library.find(function.getName()) == nullptr) {
      fail_build('\'', llvm::demangle(function.getName()), "' is used but is not defined");
    }
  }
  or_fail(std::move(library).link());
}

} // namespace cpudev::compiler
