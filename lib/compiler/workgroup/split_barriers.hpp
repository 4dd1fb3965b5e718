// split-barriers: lowers barriers, by cutting an item function into regions (see ir/region.hpp).
// One thread can then run a group, by looping over its work-items once for each region.
//
//   v = in[id]; barrier(); out[id] = v;    region 0: column[item] = in[id]; slot 0 = 1;
//                                          region 1: out[id] = column[item];
//
// Terms. A slot holds one value for the whole group. A column of item memory holds one for each
// item. Items may leave if some can return while others go on to a barrier.
//
// How it works. Private variables move to item memory, but for those of stack_variables.hpp.
// shared_tails.hpp may add barriers. A value that is live across a barrier is rematerialized if
// that is cheap, gets a slot if it is uniform in the group, and otherwise gets a column. Each
// region is a copy of the blocks from the start, or from one barrier, up to the next barriers. It
// restores the live values that it uses on entry. At a barrier it saves those that it may have
// defined, and writes the next region's number to slot 0. If items may leave, a column says which
// have not.
//
// Why it is correct.
// - OpenCL has all of a group's items reach the same barrier, so they agree on the next region.
//   Items that return early break that rule, but are common: they skip the later regions.
// - A value that a region saves was either defined in it or restored at its start. Any other keeps
//   its slot or column.
// - A restored pointer hides its object. That would mislead alias analysis about a `restrict`
//   parameter, so inline-calls has dropped the attribute from every kernel with a barrier.
// - A uniform value in a divergent loop gets a column, since items may be in different iterations.
// - A column's load states the value's stride, and vector code then reads only the first lane's
//   entry. That needs every item to have stored a value on the stride. So no item may have left,
//   and the value is computed without the overflow flags that could make it poison in some.
//
// Cost. A block is copied into every region that reaches it. Those are few, unless barriers are in
// branches that may diverge, or items may wait.
#pragma once

#include "ir/compilation.hpp"

namespace cpudev::compiler {

/// Consumes `item`. Without a barrier it is itself the only region.
void split_barriers(llvm::Function &item, Compilation &compilation);

} // namespace cpudev::compiler
