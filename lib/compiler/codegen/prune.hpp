// prune: deletes all that the entries do not use, so that later passes and the code generator see
// only code that can run. The regions and their vector forms have been inlined, and go here.
//
// How it works. Every definition becomes internal, and the entries external while LLVM removes dead
// globals, parameters and instructions. The entries then become internal too.
//
// Why it is correct. The runtime reaches code only through the table, which names only entries.
// LLVM leaves the parameters of an external function alone, so each stays a cpudev_kernel_fn.
//
// Cost. Linear in the module's size.
#pragma once

#include "ir/compilation.hpp"

namespace cpudev::compiler {

void prune(llvm::Module &module, Compilation &compilation);

} // namespace cpudev::compiler
