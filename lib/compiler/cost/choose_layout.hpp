// choose-layout: in a specialized form, chooses which work-items share a vector, from the layouts
// of workgroup/layouts.hpp. A group of 1 x 32 runs along axis 1, and groups of one item run side by
// side.
//
// How it works. It lists the layouts that the kernel allows and that the launch has the work-items
// for. For each in turn it rewrites a copy and estimates its cycles for each item, until one is
// good enough. It keeps the quickest in place of the item function. For rows on another axis,
// group_order.hpp chooses the order of the groups.
//
// Why it is correct. Each layout that it lists is, and the estimates only choose among them.
//
// Cost. An analysis copy for each layout that is tried, of which there are at most ten.
#pragma once

#include "ir/compilation.hpp"

namespace cpudev::compiler {

void choose_layout(llvm::Function &item, Compilation &compilation);

} // namespace cpudev::compiler
