#include "cost/choose_widths.hpp"

#include "analysis/active_items.hpp"
#include "analysis/vectorizable.hpp"
#include "analysis/waiting.hpp"
#include "cost/width_policy.hpp"
#include "ir/item.hpp"
#include "ir/sub_group.hpp"

#include <limits>

namespace cpudev::compiler {
using namespace llvm;

namespace {

/// The work-items that run in a whole row, or zero if that is unknown.
uint64_t row_length(const Function &region) {
  const uint64_t narrowed = fact::narrowed_row.of(region);
  return narrowed != 0 ? narrowed : loop_length(region, 0);
}

/// For a region whose rows run on through the groups: the most lanes that the launch's rows fill.
unsigned joined_row(const Function &region, const std::optional<target::LaunchShape> &shape,
                    const VectorUnit &unit) {
  constexpr unsigned any = std::numeric_limits<unsigned>::max();
  if (!shape) {
    return any;
  }
  const unsigned axis = launch_axis(region, 0);
  const unsigned row = shape->length[axis] * std::max(shape->local_size[axis], 1U);
  if (shape->rank == 1) {
    return shape->is_short() ? bit_ceil(row) : any;
  }
  if (shape->length[axis] >= target::longest_known_axis) {
    return any;
  }
  // Without a local size, the length is rounded down.
  const unsigned most = shape->has_local_size() ? bit_ceil(row) : 2 * bit_floor(row);
  return std::max({bit_floor(row), std::min(most, unit.native_lanes()), 2U});
}

/// Rows that kernels commonly have: long where groups join, 64 in a 1-D group, and 16 in a tile.
unsigned likely_row(const Function &region, const std::optional<target::LaunchShape> &shape,
                    const VectorUnit &unit) {
  if (fact::joins_groups.of(region)) {
    return joined_row(region, shape, unit);
  }
  if (const uint64_t length = row_length(region); length != 0) {
    const uint64_t divisor = uint64_t{1} << countr_zero(length);
    return std::max<uint64_t>(
        {divisor, std::min<uint64_t>(unit.native_lanes(), bit_ceil(length)), 2});
  }
  return fact::tiled.of(region) ? 16 : 64;
}

WidthPlan plan_region(Function &region, Compilation &compilation) {
  if (runs_in_lockstep(region)) {
    return plan_lockstep(region, row_length(region));
  }
  if (const char *obstacle = standing_obstacle(region, compilation)) {
    return {obstacle};
  }
  const ActiveItems active(region, compilation);
  if (active.is_one_item()) {
    return {};
  }
  if (fact::may_wait.of(region) && must_run_in_order(region)) {
    return {"a loop that reads atomic or volatile data may wait for another work-item"};
  }
  const VectorUnit unit = compilation.vector_unit(region);
  const bool rows_vary = fact::joins_groups.of(region) || fact::fused_groups.of(region) != 0;
  const std::optional<target::LaunchShape> &shape = compilation.options.launch_shape;
  const WidthLimits limits{.forced = compilation.options.width,
                           .likely_row = likely_row(region, shape, unit),
                           .required_row = rows_vary ? 0 : row_length(region),
                           .is_narrowed = active.is_bounded(0),
                           .rows_may_be_short = !fact::specialized.of(region),
                           .rows_may_be_middling =
                               fact::joins_groups.of(region) && shape && shape->rank > 1};
  WidthPlan plan = plan_width(region, limits, unit, compilation);
  // So little of the kernel's work is not worth a remark.
  if (const uint64_t row = fact::narrowed_row.of(region); row != 0 && row < unit.native_lanes()) {
    plan.obstacle = nullptr;
  }
  return plan;
}

} // namespace

void choose_width(Function &region, Compilation &compilation) {
  const WidthPlan plan = plan_region(region, compilation);
  fact::obstacle.set(region, plan.obstacle);
  fact::along_own_loop.set(region, plan.along_own_loop);
  fact::wide_lanes.set(region, plan.wide_lanes);
  fact::masked_lanes.set(region, plan.masked_lanes);
  fact::whole_rows.set(region, plan.fills_rows && fact::whole_groups.of(region));
  fact::most_scalar_items.set(region, plan.most_scalar_items);
  if (plan.prefers_tiles) {
    fact::tiled.set(region);
  }
}

} // namespace cpudev::compiler
