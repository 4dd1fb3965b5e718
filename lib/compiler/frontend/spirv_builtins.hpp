// The translator turns most instructions into calls of OpenCL C's built-ins, as Clang would spell
// them. This supplies the rest, and what SYCL's `assert` calls.
#pragma once

#include <llvm/IR/Module.h>

namespace cpudev::compiler {

void adapt_spirv_builtins(llvm::Module &module);

} // namespace cpudev::compiler
