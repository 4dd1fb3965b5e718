// resolve-queries: replaces each intrinsic that asks about the launch with the item function's
// parameters, so that LLVM can optimise ids and sizes like any other values.
//
// How it works. A query with a constant axis becomes that axis's parameter, and one with a variable
// axis a chain of selects. An axis above 2 gives 0 for an id or an offset, and 1 for a size or a
// count. Linear ids are computed from the others. A global id that is truncated to 32 bits becomes
// the narrow id.
//
// Why it is correct. These are OpenCL's definitions. On the axes beyond a launch's rank, the entry
// passes ids of 0 and sizes of 1, and a narrow id is always the low half of the global one.
//
// Cost. Linear in the function.
#pragma once

#include <llvm/IR/Function.h>

namespace cpudev::compiler {

void resolve_queries(llvm::Function &item);

} // namespace cpudev::compiler
