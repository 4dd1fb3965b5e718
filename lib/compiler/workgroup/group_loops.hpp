// The walk over an entry's run of groups.
#pragma once

#include "ir/item.hpp"

#include <llvm/IR/IRBuilder.h>

namespace cpudev::compiler {

using AxisValues = std::array<llvm::Value *, axes>;

/// All are 64-bit integers, except the pointer `cancelled`.
struct Launch {
  AxisValues global_size{};
  AxisValues local_size{};
  AxisValues group_count{};
  llvm::Value *group_items = nullptr;
  llvm::Value *first_group = nullptr;
  llvm::Value *end_group = nullptr;
  llvm::Value *cancelled = nullptr;
};

/// A box of work-items, without the launch's offset. It is a group unless groups are joined.
struct Box {
  AxisValues group_id{};
  AxisValues start{};
  AxisValues size{};
};

using BoxRunner = llvm::function_ref<void(const Box &)>;

/// For a kernel that cannot tell groups apart: the same launch in groups of one item. The run gets
/// its share of those, so that all runs together have each item once.
Launch without_groups(llvm::IRBuilderBase &builder, const Launch &launch);

/// Runs each group, until the launch is cancelled.
void walk_groups(llvm::IRBuilderBase &builder, const Launch &launch, BoxRunner run);

/// For a kernel that cannot tell groups apart: joins those that lie side by side into long rows.
void walk_spans(llvm::IRBuilderBase &builder, const Launch &launch, BoxRunner run);

/// For such a kernel too: shares out each band of several rows by columns of `lanes` items. A run
/// then has other items than its groups name, but all runs together have each item once.
void walk_bands(llvm::IRBuilderBase &builder, const Launch &launch, unsigned lanes, BoxRunner run);

} // namespace cpudev::compiler
