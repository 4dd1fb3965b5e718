// add-table: adds the records through which the runtime finds the kernels, as
// docs/reference/kernel-format.md describes them.
//
// How it works. Each kernel's record comes from its signature and its entry's facts, which are then
// dropped. Without a table symbol, the module gets the note and the function that a kernel library
// exports. With one, it gets a cpudev_library of that name, to be linked into a program. Where
// a library has several parts, they share their records as hidden symbols.
//
// Why it is correct. The records have the fields of <cpudev/kernel.h> in order, and their sizes are
// checked against that header at compile time. A kernel that the runtime would refuse to load, for
// its group size or its memory, fails the build.
//
// Cost. Linear in the parameters and in the code that each entry calls, for the size of its stack.
#pragma once

#include "ir/compilation.hpp"

namespace cpudev::compiler {

void add_table(llvm::Module &module, Compilation &compilation);

} // namespace cpudev::compiler
