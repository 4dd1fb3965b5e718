// Which axis of a launch runs across the lanes. The rest of lowering knows only axis 0, so another
// axis takes its place.
#pragma once

#include "ir/item.hpp"
#include "ir/vector_unit.hpp"
#include "transforms/optimize.hpp"

namespace cpudev::compiler {

/// On a shorter axis, idle lanes would cost more than scattered accesses.
inline constexpr uint64_t shortest_turned_row = 8;

/// A copy of `item` with axis 0 exchanged for one along which clearly fewer accesses are scattered,
/// as in `a[get_global_id(0) * n + get_global_id(1)]`. Nothing if there is no such axis.
std::optional<Item> turn_to_better_axis(const Item &item, const VectorUnit &unit,
                                        Optimizer &optimizer);

} // namespace cpudev::compiler
