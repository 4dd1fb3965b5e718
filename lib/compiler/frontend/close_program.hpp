// close-program: makes a whole program of the linked sources, so that later passes see every call.
//
// How it works. Each use of an alias becomes a use of what it stands for. Every definition but the
// kernels gets internal linkage, and LLVM's GlobalDCE drops what the kernels do not reach. That
// includes a function with the attribute `used`, unless the program has assembly that could name
// it. The program's variables all stay (program_variables.hpp), and its global constructors become
// the calls of one kernel, which the runtime runs when it loads the program.
//
// Why it is correct. Nothing is linked to the program afterwards but the built-ins, and a host can
// only launch kernels. So no other definition can replace one here, and none can call one.
//
// Cost. Linear in the module.
#pragma once

#include <llvm/IR/Module.h>

namespace cpudev::compiler {

void close_program(llvm::Module &module);

} // namespace cpudev::compiler
