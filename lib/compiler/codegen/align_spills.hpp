// align-spills: lets the back end align the stack slots into which it spills long vectors.
//
// How it works. To realign the stack, the back end needs a frame pointer, and must reserve that
// before it knows of any spill. Otherwise the slots have the stack's 16 bytes of alignment, and may
// all straddle cache lines, which doubles the time of some loops. So a function gets a frame
// pointer if one of its blocks makes more vectors of over 16 bytes than the registers hold.
//
// Why it is correct. It changes no instruction.
//
// Cost. Linear in the function. The code loses one integer register.
#pragma once

#include "ir/vector_unit.hpp"

namespace cpudev::compiler {

void align_spills(llvm::Function &function, const VectorUnit &unit);

} // namespace cpudev::compiler
