// share-reciprocals: turns relaxed divisions into products where a loop, or several of them, have
// one divisor.
#pragma once

#include <llvm/IR/Function.h>

namespace cpudev::compiler {

void share_reciprocals(llvm::Function &function);

} // namespace cpudev::compiler
