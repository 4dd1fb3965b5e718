// relax-volatile-variables: treats a private `volatile` integer that is set only once as a plain
// one. Kernels for GPUs declare an index so, to have it loaded again and save a register. Here that
// would hide the index's stride, and turn every access through it into a gather.
//
// How it works. It takes the variables that have one store, and whose address goes nowhere but to
// loads and that store. optimize-items then promotes them. Floating-point variables stay, as
// programs use them to force a rounding, and so do the counters of delay loops.
//
// Why it is correct. Nothing but the work-item's own code can reach such a variable, so nothing can
// change it or see it being read. With optimisation off, where a debugger might, it stays.
//
// Cost. Linear in the uses of the variables.
#pragma once

#include "ir/compilation.hpp"

namespace cpudev::compiler {

void relax_volatile_variables(llvm::Function &item, Compilation &compilation);

} // namespace cpudev::compiler
