// build-entries: builds a kernel's entry, which reads the launch's state, walks its groups, and
// runs each one's regions.
#pragma once

#include "ir/compilation.hpp"

namespace cpudev::compiler {

void build_entries(llvm::Module &module, Compilation &compilation);

} // namespace cpudev::compiler
