// name-intrinsics: replaces calls of OpenCL C's work-item functions, barriers and fences with calls
// of the intrinsics in ir/intrinsics.hpp.
#pragma once

#include <llvm/IR/Module.h>

namespace cpudev::compiler {

void name_intrinsics(llvm::Module &module);

} // namespace cpudev::compiler
