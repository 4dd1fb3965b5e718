// expand-gathers: turns gathers into a scalar load for each lane, on targets that have no gather
// instruction or a slow one. LLVM's own expansion would extract each address and branch on each
// lane. A scatter of all lanes becomes scalar stores on every target.
//
// How it works. The indices leave their register two or more at a time, and are added to a scalar
// base. Under a mask, inactive lanes take the index of an active one, and a single branch skips the
// loads if there is none.
//
// Why it is correct. Every load is at an address that the gather reads, and inactive lanes end with
// the gather's pass-through value. Stores run in the order of their lanes. An index whose extension
// is skipped is extended alike after it is extracted.
//
// Cost. Linear in the lanes of all gathers. A function with over `most_separate_loads` of those
// keeps the gathers that the target has an instruction for.
#pragma once

#include "ir/vector_unit.hpp"

namespace cpudev::compiler {

void expand_gathers(llvm::Function &function, const VectorUnit &unit);

} // namespace cpudev::compiler
