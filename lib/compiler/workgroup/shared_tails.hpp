// Ends regions where they would share much code. A region runs up to the next barriers on every
// path, so the code after n conditional barriers would otherwise be in n regions.
//
//   if (a) barrier(); tail();   becomes   if (a) barrier(); barrier(); tail();
//
// How it works. It visits the blocks at which regions merge, in order. It adds a barrier to one if
// many regions reach it, or if a few do and would each copy a long stretch of code.
//
// Why it is correct. The block and the barriers that lead to it run for all of a group's items or
// for none, so the items agree on the next region. A further barrier then only rules out some of
// the orders in which they could run. A kernel whose items may wait for one another could need one
// of those orders, and is left alone.
//
// Cost. A walk of each region as it was, which is far quicker than building it, and one analysis of
// shapes if a barrier is wanted.
#pragma once

#include "workgroup/barrier_liveness.hpp"

namespace cpudev::compiler {

/// The blocks from `start` up to and including the next barriers.
llvm::SmallSetVector<llvm::BasicBlock *, 16> region_blocks(llvm::BasicBlock *start,
                                                           const Barriers &barriers);

/// Gives `barrier` a block of its own, and returns that.
llvm::BasicBlock *isolate_barrier(llvm::Instruction &barrier);

/// Needs, and leaves, the form that Passes::Structure gives.
void split_shared_tails(llvm::Function &item, Barriers &barriers);

} // namespace cpudev::compiler
