// scalarize-vectors: splits operations on OpenCL's vectors, such as float4, into one for each
// element, if the vectorized code then needs fewer shuffles.
//
// How it works. analysis/vector_layout.hpp counts the shuffles both ways, with more weight in
// loops. Whole vectors need shuffles wherever elements move, or a work-item's condition selects a
// whole vector. Split vectors need them at every load and store, and a register for each element.
// A private array that is only indexed uniformly needs none: its accesses are split too, and
// interleave-arrays gives each element a vector of its own. If splitting is cheaper, LLVM's
// scalarizer runs on the whole function. Code that will not be vectorized stays as it is.
//
// Why it is correct. The scalarizer keeps the meaning of the code, and the cost model decides only
// whether it runs. A plain access to private memory is the same as one to each of its elements.
//
// Cost. One analysis of shapes, and then linear in the elements.
#pragma once

#include "ir/compilation.hpp"

namespace cpudev::compiler {

void scalarize_vectors(llvm::Function &item, Compilation &compilation);

} // namespace cpudev::compiler
