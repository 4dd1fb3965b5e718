// The records of docs/reference/kernel-format.md, as constants in a module.
#pragma once

#include "ir/compilation.hpp"

namespace cpudev::compiler {

/// With no table symbol, adds the note and the function that a kernel library exports. Otherwise
/// adds a cpudev_library of that name, to be linked into a program.
void add_table(llvm::Module &module, Compilation &compilation);

} // namespace cpudev::compiler
