// buffer-rows: where each work-item walks along its own row of memory, moves a cache line of every
// row at a time, and transposes the lines in registers. A gather or scatter would come back to each
// line for every element. Rows that lie a multiple of 4 KiB apart share one set of the cache, and
// would have evicted one another by then.
//
//   for (i...) s += a[row + i];   becomes   for (i...) {
//                                             if (i % 16 == 0) copy(buffer, a + row + i, up to 16);
//                                             s += buffer[i % 16];
//                                           }
//
// Terms. A stream is the loads, or the stores, of a loop that lie at constant offsets from one walk
// (analysis/walks.hpp). A strip is the iterations that a buffer holds. A buffer is a private array,
// interleaved between the lanes. It is filled before a strip, or drained after it.
//
// How it works. It looks at innermost loops that leave only at their end, after a number of
// iterations that is known when they start. The number may differ between lanes. A stream that is
// scattered and advances by up to 16 bytes gets a buffer, on a target that has masked loads.
// One that walks backward needs a number that all lanes share, as its buffer ends with the strip's
// first iteration. forward_stores.hpp first takes out the loads of simple recurrences.
// If an outer loop reads the same rows again, as in a search for the nearest centre, strips are
// longer, and one that a buffer still holds is not copied again. Otherwise a small loop is kept as
// it was too, for short rows. row_streams.cpp chooses the streams, and row_copies.hpp builds the
// vector code of the copies.
//
// Why it is correct.
// - A buffered access runs in every iteration, and a copy stops at the work-item's last. So a fill
//   reads only what the item would, and the gaps between. A stream of stores has no gaps.
// - The loop has no atomic or volatile access, fence or call that touches memory. So no other item
//   can tell without a data race that loads come earlier, and stores later.
//   The same goes for an outer loop that rereads, which also has no store that may alias the rows.
// - Of the item's own accesses, each pair that may alias is tested before a strip. So is each index
//   that may wrap. If a test fails in any lane, the strip has one iteration. A pair is accepted
//   only if such a strip runs it in its original order.
//
// Cost. Scalar evolution for each access in an innermost loop, and an alias query for each pair of
// a loop's streams, of which there are at most 32.
#pragma once

#include "analysis/shapes.hpp"
#include "ir/compilation.hpp"

namespace cpudev::compiler {

/// Needs, and leaves, the form that Passes::Structure gives. The function then describes one lane
/// of `items`, and cannot run as scalar code.
void buffer_rows(llvm::Function &function, ComparedItems items, Compilation &compilation);

/// For estimates: the share of its loop's iterations in which `block` runs. A copy runs once in a
/// strip, and the loop that is kept for short rows runs only instead of the buffered one.
double share_of_iterations(const llvm::BasicBlock &block);

} // namespace cpudev::compiler
