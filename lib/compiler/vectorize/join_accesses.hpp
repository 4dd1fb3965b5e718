// join-accesses: joins a work-item's scattered accesses to neighbouring elements, such as a
// struct's fields or a message's bytes. Each costs a load or store for every lane. Joined, they
// cost that once.
//
//   x = p[i]; y = p[i + 1];   becomes   v = vload2(0, p + i); x = v.s0; y = v.s1;
//
// How it works. It scans each block, and groups the accesses whose addresses differ only by a
// constant (analysis/address_decomposition.hpp). A group closes at any instruction that its members
// could not move past. Each run of adjacent members becomes one load where the first load was, or
// one store where the last store was.
//
// Why it is correct. All the members are in one block, so an item makes all of the accesses or
// none, and the joined one touches no other byte. Only plain accesses move, and only in one item's
// own order:
// - A load moves up past no store, and a store down past no load or store, for which may_alias()
//   holds. That test is of whole objects, so the group's root answers for all of its members.
// - Neither moves past an atomic or volatile access, a fence or a call that could conflict. So no
//   other item can tell without a data race.
// - `restrict` separates a parameter from other parameters only. A pointer that was loaded or
//   selected may have come from it. So may a region's parameter that holds a value from before a
//   barrier, but inline-calls has dropped `restrict` from every kernel that has a barrier.
//
// Cost. Linear in the size of the function, as at most 32 groups are open at once.
#pragma once

#include "analysis/shapes.hpp"

namespace cpudev::compiler {

/// The most bytes that one instruction moves for one lane of a scattered access.
inline constexpr int64_t longest_scattered_run = 16;

/// Returns whether it joined any. `shapes` are those of `function`, and are then out of date.
bool join_adjacent_accesses(llvm::Function &function, const Shapes &shapes);

} // namespace cpudev::compiler
