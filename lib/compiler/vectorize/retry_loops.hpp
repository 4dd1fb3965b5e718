// outline-retries: lets each lane run a compare-exchange loop to its end before the next lane
// starts, as programs use one to add floats atomically. In lockstep, the lanes that share an
// address would all read one value, and all but one would fail. The code around the loop is
// vectorized.
//
// Terms. A retry is a loop that analysis/termination.hpp finds lock-free. Its word is what it
// exchanges. It is self-contained if it touches no other memory.
//
// How it works. In an analysis copy, each retry becomes a call, together with the load that gives
// it a first value. The vectorizer runs the call lane by lane, and inlines it. A self-contained
// retry has two shorter forms:
// - On local memory, its accesses become plain ones.
// - If its address is uniform, the lanes update a private copy of the word in turn. One
//   compare-exchange then publishes the result. If that fails, they start again.
//
// Why it is correct. A retry ends without another work-item's help, and work-items may interleave
// in any way. One thread runs a whole group, so nothing comes between its accesses to local memory.
// A successful exchange of the private copy leaves the word, and gives each lane the values, that
// the lanes' own exchanges would have if nothing had come between them. A failed one has had no
// effect. No sum is reassociated. If no lane came to its exchange, nothing is written.
//
// Cost. Linear in the function, for each retry.
#pragma once

#include "ir/compilation.hpp"
#include "vectorize/lane_values.hpp"

namespace cpudev::compiler {

/// Returns the functions that it made, which the caller is to erase after `function`. It needs, and
/// leaves, the form that Passes::Structure gives.
llvm::SmallVector<llvm::Function *> outline_retries(llvm::Function &function,
                                                    Compilation &compilation);

/// Makes a call of `blocks`, which only the first enters. It counts as a retry. Null if LLVM cannot
/// move them.
llvm::Function *outline_for_single_lanes(llvm::ArrayRef<llvm::BasicBlock *> blocks);

bool is_retry(const llvm::Instruction &instruction);

/// Whether it is a retry on a buffer for which each lane makes its own exchange.
bool is_scattered_retry(const llvm::Instruction &instruction, const Shapes &shapes);

/// `mask` has at least one lane.
void widen_retry(LaneValues &values, llvm::CallInst &call, llvm::Value *mask);

} // namespace cpudev::compiler
