// Gathers and scatters that turn out at run time to cover one block of memory. Sorting networks and
// butterflies index by `i ^ k`, and an index that is kept across a barrier has often lost a stride
// that it still has.
//
// How it works. For each register of lanes, it tests whether the indices are the first one plus the
// lane's number, or the first one xor that number. If all pass, each register is one block access
// and a shuffle. Only indices that are computed from ids are worth the test.
//
// Why it is correct. Both patterns map the lanes one to one onto the block, and are their own
// inverses. So one shuffle takes values and masks either way, and the mask keeps the access to the
// elements of active lanes. The indices are frozen, so an inactive lane can only fail the test.
#pragma once

#include "vectorize/lane_values.hpp"

namespace cpudev::compiler {

/// Whether a load or store is worth the test, and the target has the shuffle.
bool may_be_permuted_block(const LaneValues &values, llvm::Instruction &access);

/// The lanes' elements are at `base + 4 * index`, or at `index` if `base` is null. `otherwise`
/// builds the access for any other indices. Returns what was loaded, or null.
llvm::Value *access_permuted_block(LaneValues &values, llvm::Instruction &access, llvm::Value *base,
                                   llvm::Value *index, llvm::Value *mask,
                                   llvm::function_ref<llvm::Value *()> otherwise);

} // namespace cpudev::compiler
