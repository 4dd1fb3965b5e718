// Calls that something cheaper can serve.
#pragma once

#include <llvm/IR/Module.h>

namespace cpudev::compiler {

/// Multiplies out small constant powers, and takes what the relaxed maths options allow.
void take_shortcuts(llvm::Module &module);

} // namespace cpudev::compiler
