// A check of the code after each step of lowering, in builds that have assertions.
#pragma once

#include <llvm/IR/Function.h>

namespace cpudev::compiler {

/// Aborts if `function` is not valid IR, and names `step` as the cause. Does nothing under NDEBUG.
void verify_after(const char *step, const llvm::Function &function);

} // namespace cpudev::compiler
