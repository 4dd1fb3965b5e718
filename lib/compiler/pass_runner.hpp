// Runs passes under LLVM's pass manager, each in one wrapper that prints, times and verifies.
#pragma once

#include "ir/compilation.hpp"
#include "pass_debugging.hpp"

namespace cpudev::compiler {

struct PassRun {
  const Machine &machine;
  const target::BuildOptions &options;
  const PassDebugging &debug;
  /// As in Compilation.
  std::string table_symbol;
  llvm::raw_ostream &remarks;
  LibraryPart part{};
};

/// Called at the pipeline's checkpoint. Returns whether to run the other passes.
using Checkpoint = llvm::function_ref<bool(const llvm::Module &, Compilation &)>;

/// Runs the pipeline, and returns whether it ran all of it. Throws a Failure.
bool run_pipeline(llvm::Module &module, const PassRun &run, Checkpoint checkpoint = nullptr);

/// `names` lists our passes and LLVM's, in the syntax of LLVM's `opt`. Throws a Failure.
void run_passes(llvm::Module &module, llvm::StringRef names, const PassRun &run);

} // namespace cpudev::compiler
