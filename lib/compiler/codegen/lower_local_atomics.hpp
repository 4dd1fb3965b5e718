// lower-local-atomics: one thread runs a whole group, so nothing else touches its local memory.
#pragma once

#include <llvm/IR/Function.h>

namespace cpudev::compiler {

void lower_local_atomics(llvm::Function &function);

} // namespace cpudev::compiler
