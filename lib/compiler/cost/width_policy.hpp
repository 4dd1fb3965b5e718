// Which widths are likely to be quickest for a region, from the cost model's estimates, or why
// scalar code is.
#pragma once

#include "ir/compilation.hpp"

namespace cpudev::compiler {

struct WidthLimits {
  /// The user's choice, or zero.
  unsigned forced = 0;
  /// The items that a row can be expected to have.
  unsigned likely_row = 0;
  /// The items that every whole row has, or zero.
  uint64_t required_row = 0;
  /// Whether only the first items of a row run, which seldom fill more than a register.
  bool is_narrowed = false;
  /// Whether a launch may come whose rows all have a few items.
  bool rows_may_be_short = false;
  /// Whether a launch may come with many rows of a few registers each.
  bool rows_may_be_middling = false;
};

struct WidthPlan {
  /// Why the region must be scalar; null if it need not be.
  const char *obstacle = nullptr;
  /// Either is zero if the region is to have no such form.
  unsigned wide_lanes = 0;
  unsigned masked_lanes = 0;
  unsigned most_scalar_items = 0;
  /// Whether to run down several rows before going on along them.
  bool prefers_tiles = false;
  /// Whole rows are multiples of the wide form.
  bool fills_rows = false;
  /// Items run one by one, and LLVM vectorizes the loop within each, unless that is short and there
  /// is a wide form.
  bool along_own_loop = false;
};

/// The region's items must be free to run in any order.
WidthPlan plan_width(llvm::Function &region, const WidthLimits &limits, const VectorUnit &unit,
                     Compilation &compilation);

/// Each vector is one sub-group, or as much of one as a whole `row` has, if that is not zero.
WidthPlan plan_lockstep(llvm::Function &region, uint64_t row);

} // namespace cpudev::compiler
