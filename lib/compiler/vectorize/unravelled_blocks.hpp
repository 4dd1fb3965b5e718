// Unravelled blocks: libraries of strided arrays divide a work-item's id by an array's extents, and
// multiply the parts by its strides. Those are known only at run time, so the access is a gather.
// Yet along most rows the lanes are consecutive, or all the same where an operand is broadcast.
//
// How it works. Where an index comes from a division by a uniform value, or is just an id times
// one, the lanes' indices are compared with those two patterns. A match becomes one block access or
// one scalar load.
//
// Why it is correct. The comparison is of the very indices that the gather would use, in each
// active lane. The block is masked as the gather is, and the scalar load is that of an active lane.
//
// Cost. A bounded search for each gather. At run time, two comparisons of vectors where they fail.
#pragma once

#include "vectorize/lane_values.hpp"

namespace cpudev::compiler {

/// `scale` is the distance in bytes from one index to the next.
bool may_be_unravelled_block(const LaneValues &values, llvm::Instruction &access, uint64_t scale);

/// The addresses are `base` plus `index` elements. `otherwise` builds the gather or scatter.
llvm::Value *access_unravelled_block(LaneValues &values, llvm::Instruction &access,
                                     llvm::Value *base, llvm::Value *index, llvm::Value *mask,
                                     llvm::function_ref<llvm::Value *()> otherwise);

} // namespace cpudev::compiler
