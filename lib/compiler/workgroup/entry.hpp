// A kernel's entry: reads the launch's state, walks its groups, and runs each one's regions.
#pragma once

#include "workgroup/item_loops.hpp"
#include "workgroup/split_barriers.hpp"

namespace cpudev::compiler {

/// `code` has an element for each region.
llvm::Function *build_entry(const Item &item, const Regions &regions,
                            llvm::ArrayRef<RegionCode> code, Optimizer &optimizer);

struct TurnedEntry {
  llvm::Function *function = nullptr;
  bool joins_groups = false;
};

/// An entry that goes on to `turned` if the launch is long enough on `item`'s lane axis.
llvm::Function *build_axis_choice(const Item &item, llvm::Function &plain, TurnedEntry turned);

/// Whether groups that lie side by side can run as one long group.
bool can_join_groups(const Regions &regions);

} // namespace cpudev::compiler
