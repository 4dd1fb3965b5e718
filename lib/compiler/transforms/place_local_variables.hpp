// place-local-variables: gives each of a kernel's `__local` variables a place in the group's local
// memory.
#pragma once

#include <llvm/IR/Function.h>

namespace cpudev::compiler {

void place_local_variables(llvm::Function &item);

} // namespace cpudev::compiler
