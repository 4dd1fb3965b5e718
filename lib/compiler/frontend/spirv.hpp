// SPIR-V to a module such as Clang makes, by way of Khronos' translator. That runs as a program of
// its own, since it aborts on some bad input.
#pragma once

#include "common/files.hpp"

#include <llvm/IR/Module.h>

#include <memory>

namespace cpudev::compiler {

struct SpirvOptions {
  /// The path of the program. Empty if there is none.
  std::string translator;
  bool debug_info = false;
};

std::unique_ptr<llvm::Module> translate_spirv(const Input &input, const SpirvOptions &options,
                                              llvm::LLVMContext &context);

} // namespace cpudev::compiler
