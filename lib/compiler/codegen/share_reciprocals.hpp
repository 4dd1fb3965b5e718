// share-reciprocals: turns relaxed divisions into products where several in a block, or all the
// iterations of a loop, have one divisor. LLVM's version of this overflows for extreme divisors.
//
// How it works. `x / d` becomes `x * (1 / (d * s)) * s`. The scale s is a power of two that keeps
// the reciprocal normal. Both are computed once, before the outermost loop in which d is invariant.
//
// Why it is correct. Only divisions with the `afn` flag change, and they allow the one further
// rounding. The scale is 1 except for a huge divisor, whose quotients are far from overflow, or a
// subnormal one, whose quotients are far from underflow. So no step leaves the range unless the
// quotient does. A reciprocal cannot trap, so it may run where no division would.
//
// Cost. Linear in the function's size, times the depth of its loops.
#pragma once

#include <llvm/IR/Function.h>

namespace cpudev::compiler {

void share_reciprocals(llvm::Function &function);

} // namespace cpudev::compiler
