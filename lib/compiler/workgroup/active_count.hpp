// The length of an item loop, shortened to the active items.
#pragma once

#include "analysis/active_items.hpp"

#include <llvm/IR/IRBuilder.h>

namespace cpudev::compiler {

/// Computes a value for which is_group_invariant() holds from the region's arguments. The result
/// may be poison.
llvm::Value *hoist_from_region(llvm::IRBuilderBase &builder, llvm::Value *value,
                               llvm::ArrayRef<llvm::Value *> arguments);

/// How many of the `count` items on `axis` must run, given the region's arguments. It is at
/// least 1.
llvm::Value *emit_active_count(llvm::IRBuilderBase &builder, const ActiveItems &active,
                               unsigned axis, llvm::Value *count,
                               llvm::ArrayRef<llvm::Value *> arguments);

} // namespace cpudev::compiler
