// unroll-trees: unrolls the loop of a tree reduction or scan, when the group's size is known. Each
// level then has a constant number of work-items and constant distances, so that narrow-regions
// can run it without masks, and its accesses are blocks.
//
//   for (s = size / 2; s > 0; s /= 2) { if (id < s) a[id] += a[id + s]; barrier(); }
//
// How it works. It looks for a short innermost loop that has a barrier and a constant count, and
// that compares the local id with a value of the loop. LLVM unrolls it, and simplifies the result.
//
// Why it is correct. Barriers may not be copied in general, since work-items could then come to
// different copies. Here every iteration passes the barrier once, and every work-item that enters
// the loop runs all iterations. So those that came to the barrier together come to the same copy.
//
// Cost. LLVM's analysis of loop counts, and its scalar passes once more if a loop is unrolled.
#pragma once

#include "ir/compilation.hpp"

namespace cpudev::compiler {

/// The iterations of all the loops that unroll_trees() would unroll.
unsigned count_tree_levels(llvm::Function &item);

void unroll_trees(llvm::Function &item, Compilation &compilation);

} // namespace cpudev::compiler
