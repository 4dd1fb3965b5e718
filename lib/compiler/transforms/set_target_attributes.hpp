// set-target-attributes: gives each function the attributes from which LLVM's back end takes its
// CPU, its floating-point rules and its stack checks.
//
// How it works. It adds one set of attributes to every function that has code, and removes those
// that relax floating point for a whole function. Functions made later inherit them.
//
// Why it is correct. The CPU and its features are the target's, which the runtime checks before it
// loads a library. The other changes only tune the code or take freedom from LLVM.
//
// Cost. Constant for each function.
#pragma once

#include "ir/compilation.hpp"

namespace cpudev::compiler {

void set_target_attributes(llvm::Function &function, Compilation &compilation);

} // namespace cpudev::compiler
