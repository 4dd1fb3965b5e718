// anchor-loops, drop-anchors: keep a sub-group operation in the loops that the source has it in.
// Vector code runs what follows a loop once, when all lanes have left. This reduction would then
// take in the work-items of all iterations:
//
//   for (;;) if (key == sub_group_broadcast_first(key)) { sum = reduce(x); break; }
//
// Terms. A loop's text is the blocks from its header to its last latch, in the front end's order.
// frontend/end_loops.hpp makes that the whole statement. A way out is a block of the text from
// which no path leads back to the header.
//
// How it works. Where a way out that has an operation leaves the text, it gets a branch back to the
// header, on an anchor's result. That makes it part of the loop. LLVM could make new ways out, as
// from `done = true`, by threading a jump past the loop's latch or one of its exits. So each of
// those gets an anchor too, which is convergent and so is never copied to one path. Anchors last
// until a region is vectorized. drop-anchors removes them from a region that has no operation.
//
// Why it is correct. An anchor has no effect and gives false, so no new branch is taken.
//
// Cost. Linear in the module's list of functions. In a function that reaches an operation, linear
// in the text of each loop.
#pragma once

#include "ir/compilation.hpp"

namespace cpudev::compiler {

/// Needs the blocks in the front end's order, so it comes before any of LLVM's passes.
void anchor_loops(llvm::Module &module);

void drop_anchors(llvm::Function &region, Compilation &compilation);

} // namespace cpudev::compiler
