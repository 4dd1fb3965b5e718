#include "builtins/builtins.hpp"
#include "builtins/definition.hpp"
#include "builtins/external.hpp"
#include "builtins/reciprocals.hpp"
#include "builtins/shortcuts.hpp"
#include "codegen/high_products.hpp"
#include "codegen/square_roots.hpp"

#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/Verifier.h>

namespace cpudev::compiler {
namespace {

bool is_resolved_by_lowering(llvm::StringRef name) {
  return name.starts_with("get_") || name.ends_with("barrier") || name.ends_with("fence");
}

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

llvm::Error link_builtins(llvm::Module &module, const llvm::TargetMachine &machine) {
  take_shortcuts(module);
  llvm::for_each(module, withhold_reciprocals);
  llvm::for_each(module, withhold_regrouping);
  remove_events(module);
  Library library(module, machine);
  llvm::Function *printf = module.getFunction("printf");
  if (printf != nullptr && printf->isDeclaration()) {
    expand_printf(*printf, library);
  }
  for (llvm::Function &function : llvm::make_early_inc_range(module)) {
    const std::optional<MangledName> overload = MangledName::parse(function.getName());
    if (!overload || !function.isDeclaration() || is_resolved_by_lowering(overload->name)) {
      continue;
    }
    if (function.use_empty()) {
      function.eraseFromParent();
    } else if (!generate_body(function, *overload, library) &&
               library.find(function.getName()) == nullptr) {
      return llvm::createStringError("'" + llvm::demangle(function.getName()) +
                                     "' is used but is not defined");
    }
  }
  return std::move(library).link();
}

void finish_builtins(llvm::Module &module) {
  llvm::for_each(module, share_reciprocals);
  llvm::for_each(module, share_square_roots);
  llvm::for_each(module, multiply_in_place);
  emit_instructions(module);
}

} // namespace cpudev::compiler
