#include "builtins/link_builtins.hpp"

#include "builtins/expand_printf.hpp"
#include "builtins/generate.hpp"
#include "common/failure.hpp"
#include "ir/source_name.hpp"

namespace cpudev::compiler {
namespace {

using Family = llvm::Value *(*)(Definition &);

/// These seldom need the library, so they are asked before it.
constexpr Family generated_families[] = {
    generate_atomic,     generate_conversion,  generate_selection,  generate_vector_access,
    generate_async_copy, generate_sub_group,   generate_work_group, generate_address_space,
    generate_bit_field,  generate_dot_product, generate_image};

bool generate_body(llvm::Function &function, const Overload &overload, Library &library,
                   llvm::ArrayRef<Family> families) {
  Definition body(function, overload, library);
  for (const Family generate : families) {
    if (llvm::Value *result = generate(body)) {
      body.CreateRet(body.result_type()->isVoidTy() ? nullptr : result);
      function.setLinkage(llvm::Function::InternalLinkage);
      return true;
    }
  }
  function.deleteBody();
  return false;
}

bool is_in_library(const llvm::Function &function, const Overload &overload, Library &library) {
  const llvm::Function *own = library.find(overload);
  return own != nullptr && own->getName() == function.getName() &&
         own->getFunctionType() == function.getFunctionType();
}

} // namespace

bool define_builtin(llvm::Function &function, Library &library) {
  const std::optional<Overload> overload = Overload::of(function);
  return overload && (generate_body(function, *overload, library, generated_families) ||
                      is_in_library(function, *overload, library) ||
                      generate_body(function, *overload, library,
                                    {generate_elementwise, generate_through_float}));
}

void link_builtins(llvm::Module &module, Compilation &compilation) {
  Library library(module, compilation.machine.llvm());
  if (llvm::Function *printf = module.getFunction(printf_symbol)) {
    expand_printf(*printf, library);
  }
  for (llvm::Function &function : llvm::make_early_inc_range(module)) {
    if (!function.isDeclaration() || !function.getName().starts_with(builtin_prefix)) {
      continue;
    }
    if (function.use_empty()) {
      function.eraseFromParent();
    } else if (!define_builtin(function, library)) {
      fail_build('\'', source_name(function),
                 "' is used but is not defined, and no built-in has its parameters and result");
    }
  }
  or_fail(std::move(library).link());
}

} // namespace cpudev::compiler
