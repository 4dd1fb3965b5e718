// A kernel's entry: reads the launch's state, walks its groups, and runs each one's regions.
#pragma once

#include "item_loops.hpp"
#include "regions.hpp"

namespace cpudev::cc {

/// `code` has an element for each region.
llvm::Function *build_entry(const SourceKernel &kernel, const Item &item, const Regions &regions,
                            llvm::ArrayRef<RegionCode> code, Optimizer &optimizer);

/// Whether groups that lie side by side can run as one long group.
bool can_join_groups(const Regions &regions);

} // namespace cpudev::cc
