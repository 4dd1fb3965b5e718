// mark-ordering: records two facts that need the whole kernel, before it is cut into regions:
// whether work-items may wait for one another, and whether barriers need a hardware fence.
//
// How it works. analysis/waiting.hpp and analysis/memory_order.hpp give the answers.
//
// Why it is correct. It changes no code. It runs after optimize-items, and no later pass adds a
// wait or a way for threads to synchronize.
//
// Cost. That of the search for waiting loops.
#pragma once

#include <llvm/IR/Function.h>

namespace cpudev::compiler {

void mark_ordering(llvm::Function &item);

} // namespace cpudev::compiler
