// select-elements: lets a private array live in registers although an index has two values. LLVM
// makes such an index from a choice between two elements, before it unrolls the loop around them.
//
//   x = a[c ? 2 : 3];   becomes   x = c ? a[2] : a[3];
//
// How it works. It takes an array that is only loaded and stored, each time at a constant offset or
// by one index that has two values. Such an index is a choice of two constants or has one unknown
// bit, or is computed from one of those and constants. A load then reads both elements. A store
// writes both, and leaves one with the value that it had.
//
// Why it is correct. Both elements lie within the array, which no other work-item can reach.
//
// Cost. Linear in the uses of the arrays, and optimize-items once more if one has changed.
#pragma once

#include "ir/compilation.hpp"

namespace cpudev::compiler {

void select_elements(llvm::Function &item, Compilation &compilation);

} // namespace cpudev::compiler
