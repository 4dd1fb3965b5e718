// Gathers whose lanes turn out at run time to lie in a short window of memory. That happens where a
// row is resampled at float coordinates.
//
// How it works. If all the lanes are consecutive, as at normalized coordinates of an image's own
// pixels, they load a block. Otherwise, for each register of lanes, it takes the indices' distances
// from the first one. If all are short, one masked load fetches the window up to the farthest, and
// a permutation gives each lane its element. A target that cannot mask such a load takes only
// consecutive lanes. Only indices that are clamped, and are computed from ids, are worth the test.
//
// Why it is correct. An inactive lane gets an active one's index. The first and last elements of a
// block or a window are then read by active lanes, so all of it lies in their buffer. The first
// index leaves room for the rest, so no distance is short because it wrapped.
#pragma once

#include "vectorize/lane_values.hpp"

namespace cpudev::compiler {

/// Whether a load is worth the test.
bool may_load_window(const LaneValues &values, const llvm::LoadInst &load);

/// The lanes' elements are at `base[index]`, with 32 bits for each index. `otherwise` builds the
/// load for indices that lie farther apart.
llvm::Value *load_window(LaneValues &values, llvm::LoadInst &load, llvm::Value *base,
                         llvm::Value *index, llvm::Value *mask,
                         llvm::function_ref<llvm::Value *()> otherwise);

} // namespace cpudev::compiler
