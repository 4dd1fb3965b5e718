// Regions. A region is all that a work-item can run from one barrier to the next. A group runs a
// region for each of its items, and then the region that they all arrived at.
//
// A region's function has the item function's parameters, and then the values of the group's slots
// from the second on. The slots hold what all the items of a group share: the next region's number,
// then the uniform values that are live across a barrier.
#pragma once

#include "ir/item.hpp"

namespace cpudev::compiler {

/// The regions of one item function, by their numbers.
using Regions = llvm::SmallVector<llvm::Function *, 1>;

/// In the module's order.
llvm::SmallVector<Regions> regions_by_item(llvm::Module &module);

llvm::StructType *slots_type(const llvm::Function &region);

} // namespace cpudev::compiler
