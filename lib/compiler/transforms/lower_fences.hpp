// lower-fences: turns calls of the fence intrinsic into LLVM's fences, and keeps LLVM from copying
// barriers.
#pragma once

#include <llvm/IR/Function.h>

namespace cpudev::compiler {

void lower_fences(llvm::Function &item);

} // namespace cpudev::compiler
