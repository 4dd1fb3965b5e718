// The values that a work-item carries from before a barrier to after it.
#pragma once

#include "analysis/shapes.hpp"

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/SetVector.h>

namespace cpudev::compiler {

/// Blocks that hold a barrier and nothing else.
using Barriers = llvm::SmallSetVector<llvm::BasicBlock *, 8>;

/// For each value, the barriers across which it is live.
using BarrierLiveness =
    llvm::MapVector<llvm::Instruction *, llvm::SmallVector<llvm::BasicBlock *, 2>>;

Barriers isolate_barriers(llvm::Function &item);

/// First recomputes where they are used all the values that are cheaper to compute than to keep.
/// `in_group` compares all the items of a group.
BarrierLiveness find_live_values(llvm::Function &item, const Barriers &barriers,
                                 const Shapes &in_group);

} // namespace cpudev::compiler
