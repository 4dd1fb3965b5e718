// check-races: tells the runtime of each access that other work-items can see, and of each fence.
// The runtime keeps the history, and judges.
//
// How it works. The call stands right before its access, and so inside the guard of check-bounds.
// A wide store is told in words, so that stores of the same value can be recognised.
// A load whose value a compare-and-swap expects is told as a relaxed atomic, which OpenCL 1 lacks.
// Reads of a buffer that the kernel never writes are told only if it overlaps one that it does.
//
// Why it is correct. To LLVM the call may read and write any memory, so no access passes it.
// A race needs a write. Reads are left out only where check-bounds keeps each access within its
// object, and each write to global memory comes from a parameter, in the kernel's own body.
//
// Cost. Linear in the function. At run time, a call for each access.
#pragma once

#include "ir/compilation.hpp"

namespace cpudev::compiler {

void check_races(llvm::Module &module, Compilation &compilation);

} // namespace cpudev::compiler
