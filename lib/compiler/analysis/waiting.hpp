// Finds loops in which a work-item may wait for another, as on a lock, a semaphore or a flag. Such
// a kernel ends if its work-items run one after another. In a vector, or along another axis, one
// could wait for a work-item that cannot go on until the wait is over.
//
// Terms. memory_order.hpp defines observations and signals. In a loop that has a fence, a plain
// load of global or local memory is an observation too, since OpenCL C 1.2 programs poll that way.
// So is a call of a subroutine that may make such a load.
//
// How it works. A loop may wait if one of its exits depends on one of its observations. A worklist
// follows dependences within the loop: from a value to its users, from a write to the reads that
// may alias it, and from a branch to the blocks that it controls and the phis where its paths meet.
// Every cycle is tested, nested and irreducible ones too. termination.hpp exempts the loops and
// reads that need no other work-item.
//
// Why it is correct. Without a race, a work-item learns of another's progress between barriers only
// by an observation. If no exit depends on one made in the loop, the number of iterations is
// settled when the loop starts. The dependences ignore order and offsets, so they err only towards
// waiting, which costs speed. A subroutine that communicates is taken to wait. Any other has no
// observation or fence, so its own loops never wait, and a call of it depends on, and feeds, all
// the memory that it can reach.
//
// Cost. Linear in a function that has no observation or fence. Otherwise each loop takes time
// linear in its size, plus an alias query for each pair of objects that it writes and reads.
#pragma once

#include <llvm/IR/Function.h>

namespace cpudev::compiler {

/// For an item function or a region, in any form.
bool may_wait_for_others(llvm::Function &function);

struct Wait {
  /// The header of a loop that may wait, or a block that calls a subroutine that communicates.
  llvm::BasicBlock *block;
  /// The loop has a sub-group operation.
  bool is_in_lockstep;
  /// False only for a call that runs once.
  bool is_in_loop;
};

llvm::SmallVector<Wait> find_waits(llvm::Function &function);

/// For a region of a kernel that may wait: whether its items must run one after another. Besides
/// the wait itself, that holds where they could find out who came first, as in drawing tickets.
/// Without a race, that takes an atomic access or a fence.
bool must_run_in_order(llvm::Function &region);

} // namespace cpudev::compiler
