// outline-waits: lets the work-items of a sub-group take a lock one after another. A region with
// sub-group operations must be vector code, in which a lane that has the lock would wait at the end
// of the loop for those that spin on it.
//
// Terms. A stretch is blocks that only its first enters, and that have no sub-group operation. It
// has neither the header nor a latch of a loop that has one, so lanes meet there as they would
// have.
//
// How it works. In an analysis copy, the longest stretch around each wait (analysis/waiting.hpp)
// becomes a call. The vectorizer runs it lane by lane, as it does a retry (retry_loops.hpp). Each
// work-item so runs on to its next sub-group operation before the next one starts.
//
// Why it is correct. Work-items may interleave in any way between those operations.
//
// Cost. For each wait, a walk of the function from each block that dominates it.
#pragma once

#include "ir/compilation.hpp"

namespace cpudev::compiler {

/// Returns the functions that it made, which the caller is to erase after `region`. It leaves a
/// region that does not run in lockstep, and one of a kernel that cannot wait.
llvm::SmallVector<llvm::Function *> outline_waits(llvm::Function &region, Compilation &compilation);

} // namespace cpudev::compiler
