// Calls that something cheaper can serve.
#pragma once

#include <llvm/IR/Module.h>

namespace cpudev::compiler {

/// Multiplies out small constant powers, and takes what the relaxed maths options allow.
void simplify_calls(llvm::Module &module);

} // namespace cpudev::compiler
