// OpenCL C to unoptimised IR, for the target spir64. Unlike a CPU's target, that one keeps address
// spaces and passes every vector as it is.
#pragma once

#include "common/files.hpp"

#include <llvm/IR/Module.h>

#include <memory>
#include <span>
#include <vector>

namespace cpudev::compiler {

class LauncherHeader;

struct SourceOptions {
  std::span<const std::string> clang_arguments;
  /// Each one's path is the name by which sources include it.
  std::span<const Input> headers;
  bool debug_info = false;
  /// Checks want the names of variables, and the text of each line.
  bool is_checked = false;
  /// The debug information has variables and types as well as lines.
  bool shows_variables = false;
  bool has_fma = false;
  /// The log already has this source's warnings.
  bool repeated = false;
  /// If not null, it gets the kernels.
  LauncherHeader *launchers = nullptr;
};

/// Logs Clang's diagnostics, and appends the paths of the headers that it read to `included`.
std::unique_ptr<llvm::Module> compile_source(const Input &source, const SourceOptions &options,
                                             llvm::LLVMContext &context,
                                             std::vector<std::string> &included);

/// The same, but gives the preprocessor's output.
std::string preprocess_source(const Input &source, const SourceOptions &options,
                              const llvm::LLVMContext &context, std::vector<std::string> &included);

} // namespace cpudev::compiler
