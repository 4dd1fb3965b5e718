// The command line that Clang gets for one source.
#pragma once

#include "frontend/opencl_c.hpp"

namespace cpudev::compiler {

std::vector<std::string> clang_arguments_for(const Input &source, const SourceOptions &options,
                                             const llvm::LLVMContext &context);

} // namespace cpudev::compiler
