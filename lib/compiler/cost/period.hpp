// The period of a kernel's indices. GPU kernels split a linear id into a tile's column and row, as
// `i % 8` and `i / 8`. In 16 lanes those give gathers. In 8 they are consecutive and uniform, which
// may be worth half a register.
//
// How it works. It looks for masks and shifts by which a strided id becomes varying, and takes the
// longest period among them. The code is then analysed and estimated at that width too.
//
// Why it is correct. It only chooses a width.
//
// Cost. One more analysis copy, for code that has a period and is mostly scattered.
#pragma once

#include "cost/cycles.hpp"
#include "ir/compilation.hpp"
#include "vectorize/analysis_copy.hpp"

namespace cpudev::compiler {

/// Code as the cost model sees it at one width, which is `cycles.lanes`.
struct Estimated {
  std::unique_ptr<AnalysisCopy> copy;
  Cycles cycles;
};

Estimated estimate_at(llvm::Function &function, unsigned lanes, Compilation &compilation);

/// At `lanes`, or at the function's period if that is quicker.
Estimated estimate_at_best_width(llvm::Function &function, unsigned lanes,
                                 Compilation &compilation);

} // namespace cpudev::compiler
