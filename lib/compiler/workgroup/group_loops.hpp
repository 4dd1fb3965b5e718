// The loop over the groups that one call of an entry is given. It stops if the launch is cancelled.
//
// Terms. A kernel that cannot tell groups apart may have them joined. A span is groups that lie
// side by side on axis 0. A band is a few rows of groups, across the whole launch.
//
// Why it is correct. A launch's calls cover each group number once, and all see the same geometry.
// Where a call runs other items than its groups name, the items follow from its first and last
// numbers by one non-decreasing map, from the start of the launch or band to its end. So the calls
// together run each item once.
#pragma once

#include "ir/item.hpp"

#include <llvm/IR/IRBuilder.h>

namespace cpudev::compiler {

/// On an instruction that runs only when no group is under way.
inline constexpr llvm::StringLiteral between_groups_metadata = "cpudev.between-groups";

using AxisValues = std::array<llvm::Value *, axes>;

/// The values are 64-bit integers, except the pointer `cancelled`.
struct LaunchGeometry {
  AxisValues global_size{};
  AxisValues local_size{};
  AxisValues group_count{};
  llvm::Value *group_items = nullptr;
  llvm::Value *first_group = nullptr;
  llvm::Value *end_group = nullptr;
  llvm::Value *cancelled = nullptr;
  bool has_whole_groups = false;
};

/// A block of work-items, without the launch's offset. It is one group unless groups are joined.
struct ItemRange {
  AxisValues group_id{};
  AxisValues start{};
  AxisValues size{};
  /// Its groups on axis 0. A part of a band has none of its own.
  llvm::Value *groups = nullptr;
};

using RangeRunner = llvm::function_ref<void(const ItemRange &)>;

/// For joined groups: the same launch in groups of one item, with this call's share of those. If
/// `condition` is false, the launch as it is.
LaunchGeometry without_groups(llvm::IRBuilderBase &builder, const LaunchGeometry &launch,
                              llvm::Value *condition);

void for_each_group(llvm::IRBuilderBase &builder, const LaunchGeometry &launch, RangeRunner run);

void for_each_span(llvm::IRBuilderBase &builder, const LaunchGeometry &launch, RangeRunner run);

/// The same, with at most `most_groups` in a span.
void for_each_short_span(llvm::IRBuilderBase &builder, const LaunchGeometry &launch,
                         uint64_t most_groups, RangeRunner run);

/// Divides each band among its groups' numbers by columns, which in a large launch are `lanes`
/// wide.
void for_each_band_part(llvm::IRBuilderBase &builder, const LaunchGeometry &launch, unsigned lanes,
                        RangeRunner run);

} // namespace cpudev::compiler
