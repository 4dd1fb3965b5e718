#pragma once

#include <llvm/IR/Module.h>

namespace cpudev::compiler {

/// Makes a whole program of the linked sources: only its kernels stay visible, and what they do not
/// use is dropped. Fails the build if the rest uses what is not defined, or cannot be run.
void close_program(llvm::Module &module);

/// The name that the source gave it.
std::string source_name(const llvm::GlobalValue &value);

} // namespace cpudev::compiler
