// guard-divisions: keeps every integer division and remainder from trapping. It runs after all
// optimisation, since the guard against `INT_MIN / -1` would hide strides from the vectorizer.
//
// How it works. The divisor is frozen, and replaced by 1 where it is zero or, in a signed division,
// -1. The quotient by -1 is then the negated dividend. Harmless constant divisors need no guard.
//
// Why it is correct. x / -1 is -x and x % -1 is x % 1 wherever they are defined, and OpenCL leaves
// the other results unspecified. The freeze makes the test and the division see one value.
//
// Cost. Linear in the function's size.
#pragma once

#include <llvm/IR/Function.h>

namespace cpudev::compiler {

void guard_divisions(llvm::Function &function);

} // namespace cpudev::compiler
