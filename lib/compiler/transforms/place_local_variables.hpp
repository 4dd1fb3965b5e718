// place-local-variables: gives each `__local` variable an offset in the group's local memory. As a
// global variable, it would be shared by the groups of all threads.
//
// How it works. The variables that the item function uses are laid out in the module's order, and
// each use becomes an offset from the parameter `local_memory`. A fact records the total size. A
// variable that needs more alignment than local memory has gets padding, and its address is rounded
// up at run time.
//
// Why it is correct. The variables do not overlap, and each has its alignment. They have no initial
// value. After inline-calls, all of a kernel's uses are in its item function.
//
// Cost. Linear in the uses of the module's local variables.
#pragma once

#include <llvm/IR/Module.h>

namespace cpudev::compiler {

void place_local_variables(llvm::Module &module);

} // namespace cpudev::compiler
