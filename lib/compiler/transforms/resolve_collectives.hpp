// resolve-collectives: settles what a kernel's sub-group and work-group functions need of it, and
// replaces the intrinsics that ask for that.
//
// How it works. A kernel that uses sub-groups gets their size as a fact: the one that it requires,
// or else that of the options. The two columns of the work-group functions are the first of item
// memory. Other kernels get neither, and so lose nothing.
//
// Why it is correct. A work-item's place among its group's is its linear id unless the axes are
// transposed or groups are fused, and lay-out-sub-groups rules out both. The columns belong to one
// group at a time, as all of item memory does.
//
// Cost. Linear in the function.
#pragma once

#include "ir/compilation.hpp"
#include "ir/facts.hpp"

namespace cpudev::compiler {

namespace fact {

/// The size of a kernel's sub-groups, if it requires one or asks for it. That alone does not make
/// it run in sub-groups, but it can tell them apart.
inline constexpr Number known_sub_group_size{"cpudev.known-sub-group-size"};

} // namespace fact

void resolve_collectives(llvm::Function &item, Compilation &compilation);

} // namespace cpudev::compiler
