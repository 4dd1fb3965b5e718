// Look-ups in a table that fits a few registers, as shuffles instead of a load for each lane.
#pragma once

#include "ir/vector_unit.hpp"

namespace cpudev::compiler {

/// Gives each gather from such a table a quick path. The gather stays, for a table that the quick
/// path cannot read whole. No optimisation may follow, since that path reads past a short table.
void shuffle_tables(llvm::Function &function, const VectorUnit &unit);

} // namespace cpudev::compiler
