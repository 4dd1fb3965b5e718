// What the passes share while they compile one module for one target.
#pragma once

#include "ir/machine.hpp"
#include "ir/signature.hpp"
#include "ir/vector_unit.hpp"
#include "target/build_options.hpp"

#include <llvm/IR/PassManager.h>

namespace llvm {
class PassBuilder;
}

namespace cpudev::compiler {

/// The place of a module in its kernel library.
struct LibraryPart {
  /// The index of its first kernel. The part that starts at zero has the table and the notes.
  std::size_t first_kernel = 0;
  /// Zero if the module is the whole library.
  std::size_t kernels_in_all_parts = 0;
  /// Encoded. Empty if the library is to carry none.
  std::string manifest{};
};

struct Compilation {
  VectorUnit vector_unit(const llvm::Function &function) const {
    return {machine.llvm(), function};
  }

  const Machine &machine;
  const target::BuildOptions &options;
  /// The name of the cpudev_library to define. Empty for a kernel library.
  std::string table_symbol;
  /// Gets a line for each kernel, which says how wide it runs or why it is scalar.
  llvm::raw_ostream &remarks;
  /// The front end fills it, in the order of the source.
  std::vector<Signature> signatures;

  // For the passes that run some of LLVM's in turn.
  llvm::PassBuilder &pass_builder;
  llvm::FunctionAnalysisManager &function_analyses;
  llvm::ModuleAnalysisManager &module_analyses;

  LibraryPart part{};
};

} // namespace cpudev::compiler
