// A pass, and how a plain function becomes one.
#pragma once

#include "ir/compilation.hpp"
#include "ir/facts.hpp"

#include <llvm/IR/Module.h>

namespace cpudev::compiler {

struct Pass {
  llvm::StringLiteral name;
  /// Throws a Failure if the module cannot be compiled.
  void (*run)(llvm::Module &, Compilation &);
};

/// Calls `body` with a module or a function, and with what else it takes.
template <auto body, class Unit> void run_on(Unit &unit, Compilation &compilation) {
  if constexpr (std::is_invocable_v<decltype(body), Unit &>) {
    body(unit);
  } else if constexpr (std::is_invocable_v<decltype(body), Unit &, const VectorUnit &>) {
    body(unit, compilation.vector_unit(unit));
  } else {
    body(unit, compilation);
  }
}

template <auto body> void on_module(llvm::Module &module, Compilation &compilation) {
  run_on<body>(module, compilation);
}

/// On every function that has code.
template <auto body> void on_functions(llvm::Module &module, Compilation &compilation) {
  for (llvm::Function &function : module) {
    if (!function.isDeclaration()) {
      run_on<body>(function, compilation);
    }
  }
}

/// On the functions that are at `stage` when the pass starts.
template <Stage stage, auto body> void on_stage(llvm::Module &module, Compilation &compilation) {
  for (llvm::Function *function : functions_at(stage, module)) {
    run_on<body>(*function, compilation);
  }
}

template <auto body> constexpr auto on_kernels = on_stage<Stage::Kernel, body>;
template <auto body> constexpr auto on_items = on_stage<Stage::Item, body>;
template <auto body> constexpr auto on_regions = on_stage<Stage::Region, body>;

} // namespace cpudev::compiler
