// resolve-queries: replaces each intrinsic that asks about the launch with the item function's
// parameters.
#pragma once

#include <llvm/IR/Function.h>

namespace cpudev::compiler {

void resolve_queries(llvm::Function &item);

} // namespace cpudev::compiler
