// Barrier liveness: the values that a work-item carries from before a barrier to after it.
//
// How it works. From each use of a value, it walks backwards through the blocks until it meets the
// definition, and notes the barriers on the way.
//
// Why it is correct. The definition dominates every use, so the walk visits exactly the blocks into
// which the value is live. A barrier's block defines and uses no value.
//
// Cost. For each value, linear in the blocks in which it is live.
#pragma once

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/IR/Instructions.h>

namespace cpudev::compiler {

/// Blocks that hold a barrier and nothing else.
using Barriers = llvm::SmallSetVector<llvm::BasicBlock *, 8>;

/// For each value, the barriers across which it is live.
using BarrierLiveness =
    llvm::MapVector<llvm::Instruction *, llvm::SmallVector<llvm::BasicBlock *, 2>>;

BarrierLiveness find_live_values(llvm::Function &item, const Barriers &barriers);

/// The block in which the value must be available. For a phi it is the predecessor.
llvm::BasicBlock *block_of_use(const llvm::Use &use);

} // namespace cpudev::compiler
