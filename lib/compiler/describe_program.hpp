// What a program that has passed its checks tells the library, and how it may be compiled.
#pragma once

#include "ir/compilation.hpp"
#include "target/manifest.hpp"

namespace cpudev::compiler {

struct ProgramDescription {
  /// It lacks only the object.
  target::Manifest manifest;
  /// Each kernel means the same in a module of its own.
  bool is_divisible = true;
  /// No kernel is near a limit or has unchecked code, so compiling it later will not fail.
  bool is_sure_to_compile = true;
};

/// For a module at the pipeline's checkpoint.
ProgramDescription describe_program(const llvm::Module &module, const Compilation &compilation);

} // namespace cpudev::compiler
