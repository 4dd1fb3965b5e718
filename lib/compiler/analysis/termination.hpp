// Recognises loops that read what other work-items write, and yet end without their help.
// waiting.hpp would otherwise keep work queues and atomic updates of floats scalar.
//
// Terms. A ticket is the result of an atomic addition to a counter. A value is invariant if the
// loop computes it from the same operands and addresses in every iteration; it may be loaded anew.
//
// How it works. It matches four patterns, at the exits that every iteration tests.
//
//   retry:   do old = seen; while ((seen = cmpxchg(p, old, f(old))) != old);
//   swap:    while ((x = xchg(p, f(xchg(p, 0), x))) != 0);
//   queue:   while (atomic_add(counter, step) < bound) ...
//   count:   for (i = first; i < *bound; i += step) ...
//
// Why it is correct. A retry's only signal is the exchange, which fails only if another write to
// that address succeeded, so some lane always makes progress. A swap repeats only if another
// item has put a value there in between, and it counts as a retry. In a queue, a positive step
// takes the counter to an invariant bound, unless another signal of the loop may lower it. A step
// that is a kernel's parameter may be zero; it is accepted if the kernel changes the counter only
// by that step, since running the work-items in order would then end no sooner. A count reaches its
// bound, unless the loop may write that bound.
//
// Two things are assumed, and a kernel that breaks either may hang in a vector. It does not write
// its bound, or store to its counter, through a second parameter that names the same buffer. And
// its work-items do not keep resetting one another's queues.
//
// Cost. For each exit, linear in the loop, or in the function for a step that is a parameter.
// Operands are followed to a depth of 8.
#pragma once

#include <llvm/IR/CycleInfo.h>
#include <llvm/IR/Dominators.h>

namespace cpudev::compiler {

struct Termination {
  /// The loop is a retry.
  bool is_lock_free = false;
  /// The tickets of queues, and the loads of the bounds of queues and counts.
  llvm::SmallVector<const llvm::Instruction *, 2> harmless_reads;
};

Termination find_termination(const llvm::Cycle &loop, const llvm::DominatorTree &dominators);

} // namespace cpudev::compiler
