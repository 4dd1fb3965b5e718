// Keeps in a register what one iteration of a loop stores and the next one loads. The load would
// deny the store a buffer (buffer_rows.hpp), and in vector code wait for a scatter.
//
//   for (i = 1...) c[i] = f(c[i - 1]);   becomes   last = c[0];
//                                                  for (i = 1...) c[i] = last = f(last);
//
// Why it is correct. The load and the store have one type, and run in every iteration. Their walks
// have no index that may wrap, and the store is one step ahead, by at least its size. So it writes
// exactly what the next iteration loads, and nothing that its own does. No other instruction of the
// loop may write there or order accesses, so another item could only by a data race.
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
