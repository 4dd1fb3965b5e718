// Keeps on the stack the private variables that a kernel with barriers passes to subroutines. In
// item memory their layout would depend on the group's size, and the callee would have to gather.
//
// How it works. Each address in such a variable is computed anew just before its use, so that none
// is live across a barrier, and each region can have a variable of its own. At a barrier that lies
// between two uses, the variable is copied to a shadow and back. The shadow goes to item memory.
//
// Why it is correct. The contents matter after a barrier only if a use can precede it and another
// follow it, and then they are restored. Only uses whose every access is known count: a variable
// whose address escapes goes to item memory, and so does one that needs a shadow if a phi or a
// select could carry its address across the barrier.
//
// Cost. Two walks of the blocks for each variable, and two loops for each barrier that it crosses.
// Those copy all of it whenever they run, so a large variable goes to item memory instead.
#pragma once

#include <llvm/IR/Instructions.h>

namespace cpudev::compiler {

/// Gives each use of an address that is computed from `pointer` its own copy of the computation.
/// Call it again for each kept variable after any of LLVM's passes, which may hoist the copies.
void sink_addresses(llvm::Value &pointer);

/// Returns the variables that must stay out of item memory.
llvm::SmallVector<llvm::AllocaInst *> keep_on_stack(llvm::Function &item);

} // namespace cpudev::compiler
