// divide-vectors: divides OpenCL's integer vectors as floating-point ones, in code that runs one
// work-item at a time. LLVM would take such a vector apart, and divide each element.
//
// How it works. It gives each such division the form that the vectorizer gives its own: see
// vectorize/divide_lanes.hpp. LLVM itself multiplies where the divisor is constant, and no
// floating-point type has the precision for 64-bit integers.
//
// Why it is correct. That form is exact wherever the division is defined, and never traps.
//
// Cost. Linear in the function.
#pragma once

#include "ir/compilation.hpp"

namespace cpudev::compiler {

void divide_vectors(llvm::Function &function, Compilation &compilation);

} // namespace cpudev::compiler
