// defer-atomic-adds, inline-deferred-adds: sum a kernel's atomic additions in a table on the stack,
// as for a histogram. Each counter then costs about one atomic operation for each call of the
// entry.
//
// Terms. A blind add is an atomic addition or subtraction of 32 or 64 bits in global memory whose
// result is unused. An observer is a fence or barrier for global memory, or any other access that
// may alias the counter of one of the kernel's blind adds. If an add is more than relaxed, every
// access that may reach writable global memory is an observer.
//
// How it works. defer-atomic-adds turns each blind add that no observer can follow into a call. The
// callee adds to the counter's entry in a direct-mapped table, after it has flushed any other
// counter from that entry. The kernel's entry clears the table first and flushes it last. The
// vectorizer runs the calls lane by lane, and inline-deferred-adds then inlines them. An add whose
// counter is uniform is left to the vectorizer, unless one such can follow a deferred add.
//
// The table keeps a balance: hits, less a multiple of the conflicts. Where that falls too low, as
// with more counters than entries, the table closes for a while. It then keeps the counters that it
// has, and others get their atomic operation at once.
//
// Why it is correct. Deferring delays an add, at most until the entry returns, and merges it with
// others to its counter.
// - Nothing in the kernel waits for a sum or publishes one. The pass leaves a kernel that has
//   inline assembly, or any other atomic or volatile access that may reach global memory.
// - Integer adds of one width commute. The pass leaves a kernel that has those of both 32 and 64
//   bits. A floating-point counter is an object of that type alone. Its sum is kept in that type,
//   and differs only in how the additions are associated. Halves are left, since a sum of a few
//   thousand ones would already stop growing.
// - No memory order relates an add to another access. Barriers and local fences aside, either
//   nothing in the kernel orders accesses, or only the one add that a work-item makes. The
//   work-item then touches no global memory afterwards, as if it had paused before the add.
// - A work-item does not access the counter after the add. Another could do so without a race only
//   after a barrier for global memory, which is an observer.
// - A work-item's adds to one counter keep their order. All adds have the same observers, so an add
//   that can follow a deferred one has none after it, and is deferred too. An add bypasses the
//   table only if its counter has no entry, and so no earlier add that is pending.
//
// Cost. One analysis of shapes, and two walks of the function for each blind add.
#pragma once

#include "ir/compilation.hpp"

#include <llvm/IR/IRBuilder.h>

namespace cpudev::compiler {

void defer_atomic_adds(llvm::Function &item, Compilation &compilation);

/// An empty table, for the field `deferred_adds`.
llvm::Value *open_deferred_adds(llvm::IRBuilderBase &builder);
void flush_deferred_adds(llvm::IRBuilderBase &builder, llvm::Value *table);

void inline_deferred_adds(llvm::Module &module);

} // namespace cpudev::compiler
