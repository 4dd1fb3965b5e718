// divide-vectors: divides vectors of integers as floating-point ones. LLVM would take such a vector
// apart, and divide each element. It itself multiplies where the divisor is constant.
//
// How it works. Elements of up to 32 bits get the form of vectorize/divide_lanes.hpp, which the
// vectorizer has given its own already. No floating-point type has the precision for 64 bits, but
// most such values are indices. So a test at run time sends vectors of small elements the same way,
// and the others through a loop.
//
// Why it is correct. That form is exact wherever the division is defined, and never traps. Operands
// that fit 31 bits have the same quotient and remainder in 32 bits as in 64. They are frozen before
// the test, since an inactive lane may be poison. guard-divisions guards the loop's division.
//
// Cost. Linear in the function.
#pragma once

#include "ir/compilation.hpp"

namespace cpudev::compiler {

void divide_vectors(llvm::Function &function, Compilation &compilation);

} // namespace cpudev::compiler
