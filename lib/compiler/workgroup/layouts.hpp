// Layouts: the ways in which a launch's work-items can be dealt to the lanes of a vector. Later
// passes put neighbours on axis 0 side by side, so a layout rewrites an item function's ids until
// the wanted items are such neighbours. Facts tell the entry how to pass the ids.
//
//   transposed   another axis of the launch takes the place of axis 0
//   flat         all the items of a group make one row
//   joined       rows run on through the groups, whose ids are worked out from the global ones
//   fused        each lane has a group of its own, and axis 1 counts the items within the groups
//
// A transposed function may be joined or fused in turn. Both need a specialized form that knows its
// local size.
//
// Why it is correct. Each item computes the ids that it had before, so only the order of the items
// changes. A flat layout keeps even that. The others do not suit a kernel that may wait.
// - Joined groups have no barrier and no local memory, so only their ids tell them apart.
// - Fused groups run as one, and so wait for one another at each barrier. That is harmless if all
//   that have not returned come to the same barrier, which can_fuse_groups() proves. Each has its
//   own local memory: see interleave_local_memory.hpp.
//
// Cost. Linear in the function, but for can_fuse_groups(), which walks from each divergent branch
// to where its paths meet.
#pragma once

#include "ir/compilation.hpp"

namespace cpudev::compiler {

/// A copy, just after `item`, in which `axis` and axis 0 are swapped. With 0 it is a plain copy.
llvm::Function *transposed_copy(llvm::Function &item, unsigned axis);

void flatten_items(llvm::Function &item, const target::LaunchShape &shape);
/// The same for a generic form, which divides at run time.
void flatten_any_group(llvm::Function &item);

bool can_join_groups(const llvm::Function &item);
void join_groups(llvm::Function &item, const target::LaunchShape &shape);

/// Needs the form that Passes::Structure gives.
bool can_fuse_groups(llvm::Function &item);
void fuse_groups(llvm::Function &item, const target::LaunchShape &shape, unsigned groups);

} // namespace cpudev::compiler
