// expand-short-copies: turns short copies and fills into a load and a store, which have vector
// forms. A call of memcpy would run lane by lane.
//
// How it works. A copy, move or fill of a constant length up to 64 bytes becomes accesses to one
// vector, whose elements have up to 4 bytes. Those of private variables stay, as does all code that
// will not be vectorized.
//
// Why it is correct. The accesses cover the same bytes with the same alignment. The whole source is
// loaded before the store, so the two may overlap. Volatile copies stay.
//
// Cost. Linear in the function.
#pragma once

#include "ir/compilation.hpp"

namespace cpudev::compiler {

void expand_short_copies(llvm::Function &item, Compilation &compilation);

} // namespace cpudev::compiler
