// Cuts a module from Clang down to some of its kernels.
#pragma once

#include <llvm/IR/Module.h>

#include <string>

namespace cpudev::compiler {

/// Every other kernel becomes an ordinary function, which close-program drops unless one of these
/// calls it. Of a module that is read lazily, only what they reach is read. Fails the build if a
/// name is no kernel's.
void keep_kernels(llvm::Module &module, llvm::ArrayRef<std::string> names);

} // namespace cpudev::compiler
