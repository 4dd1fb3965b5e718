// Barrier lowering. A region is all that a work-item can run from one barrier to the next; a group
// runs a region for each of its items, and then the region that they all arrived at.
#pragma once

#include "transforms/optimize.hpp"

#include <llvm/IR/DerivedTypes.h>

namespace cpudev::compiler {

struct Region {
  /// Has the item function's parameters, then the group's slots from the second on.
  llvm::Function *function = nullptr;
  /// The regions that can follow it. Zero stands for the kernel's end, as the first never follows.
  llvm::SmallVector<unsigned, 2> next;
};

struct Regions {
  llvm::SmallVector<Region, 1> list;
  /// What all the items of a group share: the next region's number, then values.
  llvm::StructType *slots = nullptr;
  uint64_t item_memory_size = 0;
  /// Whether items can return while others go on to a barrier.
  bool items_may_leave = false;
};

/// Consumes `item`. Without a barrier it is itself the only region.
Regions split_at_barriers(llvm::Function &item, Optimizer &optimizer);

} // namespace cpudev::compiler
