// Rematerialization: computes a value again after a barrier, where that is cheaper than storing it
// for every work-item. An address or index that is computed again also keeps its known stride.
//
// How it works. A value's chain is the integer arithmetic and casts that lead to it from the
// parameters and from uniform values. The chain is copied into each other block that uses the
// value.
//
// Why it is correct. A chain reads no memory, cannot trap and has no freeze, so it gives the same
// result from the same inputs. Those dominate the value, which dominates the use, so no input can
// be defined anew between the two.
//
// Cost. A chain has at most `longest_chain` instructions, and is copied once for each block of
// uses.
#pragma once

#include "analysis/shapes.hpp"
#include "workgroup/barrier_liveness.hpp"

namespace cpudev::compiler {

/// `in_group` compares all the items of a group. It stays right for the instructions that remain,
/// and knows none of the copies, which are live across no barrier.
void rematerialize(llvm::Function &item, const Barriers &barriers, const Shapes &in_group);

} // namespace cpudev::compiler
