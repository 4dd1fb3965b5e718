#include "frontend/name_symbols.hpp"

#include "common/failure.hpp"
#include "frontend/clang_module.hpp"
#include "frontend/demangle.hpp"
#include "ir/address_space.hpp"
#include "ir/builtin.hpp"
#include "ir/intrinsics.hpp"
#include "ir/source_name.hpp"

#include <llvm/Analysis/TargetLibraryInfo.h>

namespace cpudev::compiler {
using namespace llvm;

namespace {

// What the back end or the library of built-ins may call, beside the C functions that LLVM knows.
constexpr StringLiteral called_prefixes[] = {"cpudev_", "Sleef_"};
constexpr StringLiteral called_symbols[] = {
    "fma",       "fmaf",      "tgamma",     "lgamma_r", "open_memstream",
    "newlocale", "uselocale", "freelocale", "dprintf",  "abort"};

bool generated_code_may_call(StringRef symbol, const TargetLibraryInfoImpl &c_library) {
  LibFunc known{};
  return c_library.getLibFunc(symbol, known) || is_contained(called_symbols, symbol) ||
         any_of(called_prefixes, [&](StringRef prefix) { return symbol.starts_with(prefix); });
}

bool is_printf(const Function &function) {
  LLVMContext &context = function.getContext();
  // C++ mangles its name.
  return (function.getName() == "printf" || function.getName() == "_Z6printfPU3AS2Kcz") &&
         function.getFunctionType() ==
             FunctionType::get(Type::getInt32Ty(context),
                               PointerType::get(context, space::constant_memory), true);
}

/// False if no built-in could have the parameters of `function`.
bool name_as_builtin(Function &function, StringRef readable) {
  const std::optional<Overload> overload = Overload::parse(readable);
  if (!overload || !overload->has_parameters_of(function)) {
    return false;
  }
  function.setName(overload->symbol());
  return true;
}

/// The built-ins that take a pointer to void, which no overload can spell.
constexpr std::pair<StringLiteral, StringLiteral> untyped_builtins[] = {
    {"__to_global", "to_global(generic char*)"},
    {"__to_local", "to_local(generic char*)"},
    {"__to_private", "to_private(generic char*)"},
    {"_Z9get_fencePU3AS4v", "get_fence(generic char*)"},
    {"_Z9get_fencePU3AS4Kv", "get_fence(generic char*)"}};

void name_untyped_builtins(Module &module) {
  for (const auto &[symbol, overload] : untyped_builtins) {
    if (Function *function = module.getFunction(symbol); function && function->isDeclaration()) {
      fact::name_in_source.set(*function, readable_name(symbol));
      name_as_builtin(*function, overload);
    }
  }
}

void name_overloaded(Function &function) {
  const std::string readable = readable_name(function.getName());
  fact::name_in_source.set(function, readable);
  if (!function.isDeclaration() || !name_as_builtin(function, readable)) {
    function.setName("cl." + readable);
  }
}

void rename_keeping_source_name(GlobalValue &value, const std::string &symbol) {
  if (auto *function = dyn_cast<Function>(&value)) {
    fact::name_in_source.set(*function, function->getName());
  }
  value.setName(symbol);
}

void name_printf(Function &function) {
  if (Function *of_other_language = function.getParent()->getFunction(printf_symbol)) {
    function.replaceAllUsesWith(of_other_language);
    function.eraseFromParent();
  } else {
    rename_keeping_source_name(function, printf_symbol.str());
  }
}

void free_reserved_symbols(Module &module) {
  for (GlobalValue &value : module.global_values()) {
    const StringRef symbol = GlobalValue::dropLLVMManglingEscape(value.getName());
    if (!symbol.starts_with(reserved_prefix)) {
      continue;
    }
    if (value.isDeclaration() || !value.hasLocalLinkage()) {
      fail_build("the symbol '", symbol, "' starts with '", reserved_prefix,
                 "', which is reserved for the compiler");
    }
    // This needs no asm label: Clang names a function's variables after it, and LLVM's linker
    // numbers static functions of one name.
    rename_keeping_source_name(value, concat("cl.", symbol));
  }
}

} // namespace

void name_symbols(Module &module) {
  free_reserved_symbols(module);
  name_untyped_builtins(module);
  const TargetLibraryInfoImpl c_library;
  for (GlobalValue &value : make_early_inc_range(module.global_values())) {
    const StringRef symbol = GlobalValue::dropLLVMManglingEscape(value.getName());
    auto *function = dyn_cast<Function>(&value);
    if (function && function->isDeclaration() && is_printf(*function)) {
      name_printf(*function);
    } else if (function && is_mangled(symbol) && !is_kernel(*function)) {
      name_overloaded(*function);
    } else if (!value.isDeclaration() && generated_code_may_call(symbol, c_library)) {
      rename_keeping_source_name(value, concat(symbol, ".cl"));
    } else if (symbol == "llvm" && !value.isDeclaration()) {
      // Later passes add suffixes to a kernel's symbol, and LLVM reserves the prefix "llvm.".
      rename_keeping_source_name(value, "cl.llvm");
    }
  }
}

void name_library_overloads(Module &library, StringRef name) {
  const std::string prefix = mangled_prefix(name);
  for (Function &function : library) {
    if (function.getName().starts_with(prefix)) {
      name_as_builtin(function, readable_name(function.getName()));
    }
  }
}

} // namespace cpudev::compiler
