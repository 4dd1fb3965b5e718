// Keeps in a register what one iteration of a loop stores and one of the next few loads. The load
// would deny the store a buffer (buffer_rows.hpp), and in vector code wait for a scatter.
//
//   for (i = 1...) c[i] = f(c[i - 1]);   becomes   last = c[0];
//                                                  for (i = 1...) c[i] = last = f(last);
//
// Why it is correct. The load and the store have one type, and run in every iteration. Their walks
// have no index that may wrap, and steps no shorter than that type. The store is n steps ahead, so
// it writes exactly what is loaded n iterations later. No other instruction of the loop may write
// there or order accesses, so another item could only by a data race. What the first n iterations
// load lies between the first load and the first store, so it can be read before the loop.
//
// Cost. An alias query for each pair of a load and a store, in a loop with at most 32 accesses.
#pragma once

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ScalarEvolution.h>

namespace cpudev::compiler {

/// The loop must be innermost, and leave only at its end.
void forward_stores(llvm::Loop &loop, llvm::ScalarEvolution &evolution,
                    const llvm::DominatorTree &dominators);

} // namespace cpudev::compiler
