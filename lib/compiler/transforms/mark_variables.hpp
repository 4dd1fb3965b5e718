// mark-variables: in a build with -g and no optimisation, gives each function the marks of
// ir/debug_marks.hpp for all that a debugger is to show in it.
//
// How it works. Each record that declares a variable becomes a mark. Three new variables hold the
// work-item's ids. A `__local` or program-scope variable has no fixed address, so it is marked as a
// local variable of each function that can name it. Every branch and barrier gets a line's mark, so
// that no pass merges or speculates the code of a line.
//
// A variable that cannot be shown truthfully gets no mark, and reads as optimised out. Those are
// images, whose values are stand-ins, the variables of a recursion, which has no stack frames, and
// those that an optimised SPIR-V module has made into values.
//
// Why it is correct. A mark reads and writes nothing that the program can reach, and nothing reads
// the new variables. A function that can run outside a kernel has no work-item, and is left alone.
//
// Cost. Nothing in other builds. Otherwise linear, plus the functions times the program's
// variables.
#pragma once

#include "ir/compilation.hpp"

namespace cpudev::compiler {

void mark_variables(llvm::Module &module, Compilation &compilation);

} // namespace cpudev::compiler
