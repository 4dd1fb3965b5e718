// vectorize: makes from a region the functions that run many work-items at once, one in each lane.
//
// Terms. The wide form has a work-item in every lane. It may bail out, by returning false before it
// has had any effect. The masked form takes a count of items. It runs the ends of rows, and the
// vectors on which the wide form bailed out. To widen an instruction is to build its vector form.
//
// How it works. Each form is built from an analysis copy at its own width. linearize.hpp walks the
// blocks, and turns divergent branches into masks. widen.hpp builds each instruction by its shape:
// a uniform one stays scalar, a strided one becomes a scalar base, and a varying one a vector. One
// whose stride is conditional gets a base, a check and a vector, and what goes unused is deleted.
// A call of a subroutine becomes a call of one of its vector forms: see subroutine_forms.hpp.
//
//   if (i < n) out[i] = x;   becomes   mask = <i, i+1, ...> < n; if (any(mask)) masked_store(...)
//
// Why it is correct. Each active lane runs its item's instructions in their order. Items may
// interleave in any way between barriers, and choose-widths has ruled out those that wait for one
// another. analysis/shapes.hpp argues that the shapes hold, and analysis/speculation.hpp that
// bailing out leaves no trace. What remains is that inactive lanes do no harm:
// - An instruction that touches memory, or could trap, runs only if some lane is active, and only
//   on the addresses of active lanes. block_access.hpp has the exceptions. Vector divisions run in
//   all lanes, so divide_lanes() and guard-divisions keep them from trapping.
// - Inactive lanes may hold poison, since vector operations keep flags such as `nsw`. Masks are
//   combined with `select`, which keeps poison out, and never with `and`. A value is frozen before
//   elements share an integer, and before a check decides a branch.
// - Bases are computed without flags, as the first lane may be inactive or overflow.
// - In the masked form the last lane may have no work-item, so its checks do not rely on the ids
//   not wrapping.
//
// Cost. Two analysis copies, and code that is linear in the region's size. An instruction grows
// with the width only where it is split into registers or lanes. A loop with a lockstep copy is
// built twice, which happens only to innermost loops.
#pragma once

#include "ir/compilation.hpp"

namespace cpudev::compiler {

/// At the widths that its facts give.
void vectorize(llvm::Function &region, Compilation &compilation);

} // namespace cpudev::compiler
