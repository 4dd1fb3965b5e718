// shuffle-tables: on x86, does a gather from a small table by shuffles of the whole table, in place
// of a load for each lane.
//
// Terms. A table is what a gather reads at one scalar base, with indices that known bits or ranges
// bound. A piece is as much of it as one shuffle instruction chooses from.
//
// How it works. Each piece is loaded and shuffled by the indices, and the indices' higher bits
// select among the results. This fast path runs if a lane is active and all the pieces lie in one
// page. Otherwise the gather runs as before. A table that is a global variable is aligned to pass
// the test.
//
// Why it is correct. An active lane's index is within the bound, so it selects the element that the
// gather would load. That lane reads from the pieces' page, so the loads cannot fault, although
// they may pass the table's end. LLVM takes such a load for undefined, so no optimisation may
// follow.
//
// Cost. Linear in the function's size. A function gets about `most_shuffles` shuffles at most.
#pragma once

#include "ir/vector_unit.hpp"

namespace cpudev::compiler {

void shuffle_tables(llvm::Function &function, const VectorUnit &unit);

} // namespace cpudev::compiler
