// guard-zero-divisors: divides by 1 where an integer divisor is zero. It runs before any
// optimisation, since LLVM takes a division by zero for unreachable code and deletes what leads to
// it.
//
// How it works. `x / d` becomes `x / (d == 0 ? 1 : d)`, unless d is a harmless constant.
//
// Why it is correct. Only the result for a zero divisor changes, and OpenCL leaves that
// unspecified. The other division that traps, of the least integer by -1, is left to
// guard-divisions.
//
// Cost. Linear in the function's size.
#pragma once

#include <llvm/IR/Function.h>

namespace cpudev::compiler {

void guard_zero_divisors(llvm::Function &function);

} // namespace cpudev::compiler
