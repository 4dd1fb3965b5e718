// Atomic additions that nothing in the kernel can observe or order, as in a histogram, are summed
// in a small table on the stack. Each counter then costs one atomic operation for each call of the
// entry.
#pragma once

#include "transforms/optimize.hpp"

#include <llvm/IR/IRBuilder.h>

namespace cpudev::compiler {

/// Turns such additions of the item function into calls.
void defer_atomic_adds(llvm::Function &item, Compilation &compilation);

/// An empty table, for the field `deferred_adds`.
llvm::Value *open_deferred_adds(llvm::IRBuilderBase &builder);
void flush_deferred_adds(llvm::IRBuilderBase &builder, llvm::Value *table);

/// Once the vectorizer has put the calls into loops over lanes.
void inline_deferred_adds(llvm::Module &module);

} // namespace cpudev::compiler
