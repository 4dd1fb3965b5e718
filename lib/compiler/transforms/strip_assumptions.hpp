// strip-assumptions: drops the markers that would be wrong once code is cut at barriers or run for
// several items, and the alignment of buffers' vectors: hosts often pass memory that is aligned for
// scalars only.
#pragma once

#include <llvm/IR/Function.h>

namespace cpudev::compiler {

void strip_assumptions(llvm::Function &item);

} // namespace cpudev::compiler
