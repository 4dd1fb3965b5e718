// unroll-row-loops: unrolls the loops in which each work-item reads its own row of a buffer, one
// element after another. Each such load is a gather, and join-accesses can then make one of
// several. It takes the loops that buffer-rows has left.
//
// How it works. It looks for a uniform loop of one block that stores to no buffer, with a scattered
// load that advances by one element in each iteration. It asks LLVM's unroller for as many
// iterations as read 16 bytes.
//
// Why it is correct. It only sets a loop's metadata. LLVM does the unrolling, and adds a loop for
// the remainder.
//
// Cost. An unrolled body has at most 240 instructions. Shapes are analysed only if there is such a
// load.
#pragma once

#include "analysis/shapes.hpp"
#include "ir/compilation.hpp"

namespace cpudev::compiler {

/// Needs, and leaves, the form that Passes::Structure gives.
void unroll_row_loops(llvm::Function &function, ComparedItems items, Compilation &compilation);

} // namespace cpudev::compiler
