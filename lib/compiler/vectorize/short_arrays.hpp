// Accesses to a short private array at an index that differs between lanes, as in `point[axis]`.
// The array is interleaved, so each of its elements is one vector. A comparison and a blend for
// each element cost less than an access for each lane, and let the array live in registers.
//
// Why it is correct. An active lane's index is that of exactly one element. A store leaves every
// other element, and all those of an inactive lane, with the value that it had.
#pragma once

#include "vectorize/lane_values.hpp"

namespace cpudev::compiler {

/// Zero unless `access` is to an interleaved array that is short enough. Else its elements.
unsigned short_array_length(const llvm::Instruction &access, const Shapes &shapes,
                            const VectorUnit &unit);

llvm::Value *load_from_short_array(LaneValues &values, llvm::LoadInst &load);
void store_to_short_array(LaneValues &values, llvm::StoreInst &store, llvm::Value *mask);

} // namespace cpudev::compiler
