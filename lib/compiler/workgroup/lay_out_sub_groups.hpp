// lay-out-sub-groups: gives a kernel that has sub-groups the flat layout of layouts.hpp, in which
// each sub-group is an aligned piece of the group's one row. No later pass chooses another.
//
// How it works. Where the local size is not known, the ids are worked out by divisions at run time.
// The work-item's place in its group becomes the local id on axis 0, which the analyses know best.
// A kernel that only knows their size gets sub-groups if it may wait, as they must then take turns.
//
// Why it is correct. The flat layout suits every kernel, as it keeps the order of the work-items.
//
// Cost. Linear in the function, and LLVM's passes once more.
#pragma once

#include "ir/compilation.hpp"

namespace cpudev::compiler {

void lay_out_sub_groups(llvm::Function &item, Compilation &compilation);

} // namespace cpudev::compiler
