// Block accesses: loads and stores whose lanes lie at even distances. One vector instruction moves
// the block of memory that holds them all, and a shuffle puts the lanes in order.
//
// An inactive lane's address may be outside any buffer, so it is masked off. The exceptions are
// private variables and item memory, which have room for every lane. A load reads the gaps between
// active lanes, which lie in the same buffer as they do. A store never writes a gap, as another
// thread may own it.
#pragma once

#include "vectorize/lane_values.hpp"

namespace cpudev::compiler {

/// The access must be Consecutive, Reversed or Spaced, and `mask` have at least one lane.
llvm::Value *load_block(LaneValues &values, llvm::LoadInst &load, llvm::Value *mask);
void store_block(LaneValues &values, llvm::StoreInst &store, llvm::Value *mask);

} // namespace cpudev::compiler
