// check-barriers: tells the runtime when a work-item arrives at a barrier, and when it departs. So
// the runtime sees which work-items meet where, and what orders their accesses.
//
// How it works. Each copy of a barrier is a site of its own, since a helper's barrier is another
// one for each call of the helper. Work-group functions are made of barriers, and so are covered.
//
// Why it is correct. After work-items have stopped at different barriers, all would go on from one
// of those, some with values that they never computed. So the runtime has them fail there.
//
// Cost. Linear in the function. At run time, two calls for each work-item and barrier.
#pragma once

#include "ir/compilation.hpp"

namespace cpudev::compiler {

void check_barriers(llvm::Module &module, Compilation &compilation);

} // namespace cpudev::compiler
