// place-program-variables: makes each use of a program-scope variable an offset from the parameter
// `variables`, which points to the instance of the program that is launched.
//
// How it works. lay-out-variables has given each its offset. The variable itself is left without a
// user that can run, and goes when the module is pruned.
//
// Why it is correct. After inline-calls, all code that runs is in item functions and subroutines,
// and both have that parameter. No constant outside the instance points into it.
//
// Cost. Linear in the uses of the variables.
#pragma once

#include <llvm/IR/Module.h>

namespace cpudev::compiler {

void place_program_variables(llvm::Module &module);

} // namespace cpudev::compiler
