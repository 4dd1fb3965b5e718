// count-loops: where each work-item loops over a range of its own, and all ranges have one length,
// makes the loop leave by a counter from zero. Its exit is then uniform, so it needs no masks.
//
//   for (i = first; i < first + n; i++)   becomes   for (i = first, k = 0; k < n; i++, k++)
//
// How it works. For each unit loop (analysis/unit_loops.hpp), scalar evolution subtracts the start
// from the end. The difference must be computed from what the whole group shares.
//
// Why it is correct. A loop is changed only if it is entered with its start below its end. It then
// runs `end - start` times, which as an unsigned number is exact, and the new counter stops there
// without wrapping. Either a guard shows that, or the end is a sum that does not wrap, of the start
// and a length that a guard shows to be positive. Had that sum wrapped it would be poison, and the
// old exit's branch undefined.
//
// Cost. Scalar evolution for the bounds of each unit loop whose start varies.
#pragma once

#include "ir/compilation.hpp"

namespace cpudev::compiler {

void count_loops(llvm::Function &region, Compilation &compilation);

} // namespace cpudev::compiler
