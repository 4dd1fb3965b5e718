// Repeats the marks of variables (ir/debug_marks.hpp) after each barrier, so that every region says
// where the variables of its code are. Their addresses then cross the barrier as any value does.
//
// A region gets the marks of the kernel, and of each inlined call that it runs a part of. Only an
// address from the function's first block is repeated, as that one dominates every barrier.
#pragma once

#include "workgroup/barrier_liveness.hpp"

namespace cpudev::compiler {

void repeat_marks(llvm::Function &item, const Barriers &barriers);

} // namespace cpudev::compiler
