// replace-sleef: makes a linked-in table call libm where a kernel library calls SLEEF. The program
// then links with the flags of cpudev.pc alone.
//
// How it works. Each of SLEEF's functions that the module declares gets a body, which calls libm's
// function of that name for each lane.
//
// Why it is correct. libm's sines, cosines, tangents and gamma functions are within OpenCL's
// errors, and take any argument, that of an inactive lane too. lgamma_r stands for lgamma, which
// would write a global variable.
//
// Cost. Linear in the module's functions. At run time, only the gamma functions and angles that are
// huge get slower.
#pragma once

#include "ir/compilation.hpp"

namespace cpudev::compiler {

void replace_sleef(llvm::Module &module, Compilation &compilation);

} // namespace cpudev::compiler
