// strip-assumptions: drops what the code promises to LLVM but will not hold once it is cut at
// barriers or run for several work-items at once.
//
// How it works. Lifetime markers and `llvm.assume` are erased: a variable may outlive its region,
// and an assumption need not hold in an inactive lane. A load or store that may reach global memory
// keeps at most 8 bytes of alignment, since hosts often pass vectors in memory that is aligned only
// for scalars. So does every copy and fill.
//
// Why it is correct. Each change only takes knowledge from LLVM. No atomic access is wider than 8
// bytes, so each stays aligned to its size.
//
// Cost. Linear in the function.
#pragma once

#include <llvm/IR/Function.h>

namespace cpudev::compiler {

void strip_assumptions(llvm::Function &item);

} // namespace cpudev::compiler
