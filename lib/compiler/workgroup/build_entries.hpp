// build-entries: builds the cpudev_kernel_fn that runs a kernel's regions for a run of groups.
//
// How it works. The entry loads the launch's state and arguments once, and then nests three loops:
//
//   for each group, or range of joined groups     group_loops.hpp
//     for each region, from region 0 until none follows
//       for each work-item                        item_loops.hpp
//
// The regions and their vector forms are inlined, and LLVM optimises the result. The group's slots
// are a variable of the entry. Where several regions can follow one, slot 0 says which does.
//
// Why it is correct. All items finish a region before any starts the next, which is what a barrier
// asks. If another thread could tell, a fence lies between the regions. A region gets the slots'
// values as they were before its first item ran, so no item sees what an earlier one left for the
// next region. Groups are not joined if an item may wait for another, as that would change their
// order.
//
// Cost. That of LLVM's passes on the inlined code, which is more than linear in the number of
// loops. So an entry of over `most_regions_to_tune` regions gets only cheap passes.
#pragma once

#include "ir/compilation.hpp"

namespace cpudev::compiler {

void build_entries(llvm::Module &module, Compilation &compilation);

} // namespace cpudev::compiler
