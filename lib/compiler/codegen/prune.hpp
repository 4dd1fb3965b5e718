// prune: leaves the entries and what they use.
#pragma once

#include "ir/compilation.hpp"

namespace cpudev::compiler {

void prune(llvm::Module &module, Compilation &compilation);

} // namespace cpudev::compiler
