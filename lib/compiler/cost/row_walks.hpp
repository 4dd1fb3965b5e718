// Row walks: accesses by which each work-item creeps along a row of its own, in a loop that has no
// row buffer. Scalar code finds each line of such a row in the cache, and the next one prefetched.
// The rows of many lanes are often a power of two apart, and then evict one another.
#pragma once

#include "analysis/shapes.hpp"

namespace cpudev::compiler {

bool walks_own_row(const llvm::Instruction &access, const Shapes &shapes);

} // namespace cpudev::compiler
