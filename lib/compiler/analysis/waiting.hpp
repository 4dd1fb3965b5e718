// Finds loops in which a work-item may wait for another, as on a lock, a semaphore or a flag.
//
// Such a kernel can count on the items before it having run. In lanes, or along another axis, it
// could wait for an item that cannot go on until the wait is over.
//
// A loop may wait if one of its exits depends on what the loop observes of other items: through
// values, branches or memory. termination.hpp has the exceptions.
#pragma once

#include <llvm/IR/Function.h>

namespace cpudev::compiler {

/// For an item function or a region, in any form.
bool may_wait_for_others(llvm::Function &function);

/// For a region of a kernel that may wait: whether its items must run one after another. Besides
/// the wait itself, that holds where they could find out who came first, as in drawing tickets.
bool must_run_in_order(llvm::Function &region);

} // namespace cpudev::compiler
