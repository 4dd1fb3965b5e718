// mark-ordering: records whether work-items may wait for one another, and whether barriers need a
// fence.
#pragma once

#include <llvm/IR/Function.h>

namespace cpudev::compiler {

void mark_ordering(llvm::Function &item);

} // namespace cpudev::compiler
