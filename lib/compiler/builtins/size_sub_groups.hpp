// size-sub-groups: puts the size of each kernel's sub-groups in its signature.
//
// How it works. A kernel has the size that it requires. If it requires none, it has that of the
// options if it can reach a sub-group function, and otherwise has no sub-groups.
//
// Why it is correct. The program's calls are direct, so the walk from callees to callers misses
// none. It comes before any optimisation, so a manifest and all forms of a kernel agree.
//
// Cost. Linear in the module's list of functions, and in the calls that lead to such a function.
#pragma once

#include "ir/compilation.hpp"

namespace cpudev::compiler {

void size_sub_groups(llvm::Module &module, Compilation &compilation);

} // namespace cpudev::compiler
