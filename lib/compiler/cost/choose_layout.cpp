#include "cost/choose_layout.hpp"

#include "analysis/private_memory.hpp"
#include "analysis/vectorizable.hpp"
#include "cost/group_order.hpp"
#include "cost/period.hpp"
#include "ir/item.hpp"
#include "ir/source_name.hpp"
#include "transforms/optimize.hpp"
#include "transforms/unroll_trees.hpp"
#include "workgroup/interleave_local_memory.hpp"
#include "workgroup/layouts.hpp"

namespace cpudev::compiler {
using namespace llvm;

namespace {

/// A layout is good enough if it fills its vectors, and spends less than this share of its cycles
/// on single lanes and on going from one region or group to the next.
constexpr double tolerable_waste = 0.25;
/// The estimates are rough, so another layout must be this much quicker than the first.
constexpr double layout_margin = 1.15;
/// Neighbouring items tend to share cache lines in ways that the estimates miss. So a layout that
/// runs them in another order must win by more.
constexpr double reordering_margin = 1.25;
/// For finding a group's ids and starting its loops.
constexpr double group_cycles = 12;
/// For starting the next region, whose loads wait for the stores of this one.
constexpr double barrier_cycles = 20;
/// For the local and private memory of fused groups together. They slow down beyond a usual first
/// cache, and are not tried beyond the second.
constexpr uint64_t most_cached_fused_bytes = 32 << 10;
constexpr uint64_t most_fused_bytes = 512 << 10;
constexpr double uncached_slowdown = 1.4;

using target::Layout;

/// The bytes that `groups` groups keep while they run as one.
uint64_t fused_bytes(Function &item, const target::LaunchShape &shape, unsigned groups) {
  const uint64_t live_items = has_barrier(item) ? required_items(item) : 1;
  return (total_local_bytes(item, shape) + private_bytes(item) * live_items) * groups;
}

class LayoutChooser {
public:
  LayoutChooser(Function &item, const target::LaunchShape &shape, Compilation &compilation)
      : item_(item), shape_(shape), compilation_(compilation), unit_(compilation.vector_unit(item)),
        is_blind_(!sees_groups(item)) {}

  void choose() {
    const std::optional<Layout> &asked = compilation_.options.layout;
    const bool is_forced = asked && is_correct(*asked);
    const SmallVector<Layout> layouts =
        is_forced ? SmallVector<Layout>{*asked} : promising_layouts();
    if (layouts.empty()) {
      fact::few_items.set(item_);
      return;
    }
    const bool is_settled = is_forced || (layouts.size() == 1 && !may_lose_to_scalar(layouts[0]));
    const auto [layout, best] = is_settled || is_too_long_to_vectorize(item_)
                                    ? Choice{layouts[0], rewritten(layouts[0])}
                                    : quickest(layouts);
    if (!best) {
      fact::few_items.set(item_);
      return;
    }
    if (layout.kind == Layout::Kind::rows && !is_blind_ && prefers_launch_order(*best, shape_)) {
      fact::groups_in_launch_order.set(*best);
    }
    compilation_.remarks << "kernel '" << kernel_name(item_) << "': has the layout "
                         << layout.text() << '\n';
    best->takeName(&item_);
    item_.eraseFromParent();
  }

private:
  struct Choice {
    Layout layout;
    /// Null if the groups had better run one by one, as they are.
    Function *item;
  };

  struct Estimate {
    /// For each work-item.
    double cycles;
    bool is_good;
    bool stays_scalar;
  };

  bool fills_vectors(uint64_t row) const { return row % unit_.native_lanes() == 0; }

  /// The work-items, or for fused groups the groups, that a row is likely to have.
  uint64_t row_of(const Layout &layout) const {
    const uint64_t size = std::max(shape_.local_size[layout.axis], 1U);
    const uint64_t length = shape_.length[layout.axis];
    if (layout.kind == Layout::Kind::flat) {
      return required_items(item_);
    }
    if (layout.kind == Layout::Kind::fused) {
      return length;
    }
    return is_blind_ || layout.kind == Layout::Kind::joined ? size * length : size;
  }

  unsigned lanes_for(const Layout &layout) const {
    return std::clamp<uint64_t>(bit_ceil(row_of(layout)), 2, unit_.native_lanes());
  }

  /// Whether scalar code would be better off without it, if vectors do not pay. Fusing spreads each
  /// group's local memory out, and choose-widths does not know how short a whole launch is.
  bool may_lose_to_scalar(const Layout &layout) const {
    return (layout.kind == Layout::Kind::fused && required_items(item_) == 1) ||
           (shape_.is_short() && row_of(layout) < unit_.native_lanes() &&
            (is_blind_ || layout.kind != Layout::Kind::rows));
  }

  bool is_correct(const Layout &layout) const {
    const bool may_wait = fact::may_wait.of(item_);
    if (layout.axis >= (may_wait || layout.kind == Layout::Kind::flat ? 1 : shape_.rank)) {
      return false;
    }
    if (layout.kind == Layout::Kind::rows || layout.kind == Layout::Kind::flat) {
      return layout.kind == Layout::Kind::rows || shape_.has_local_size();
    }
    if (may_wait || !shape_.has_local_size()) {
      return false;
    }
    if (layout.kind == Layout::Kind::joined) {
      return can_join_groups(item_);
    }
    return fused_bytes(item_, shape_, lanes_for(layout)) <= most_fused_bytes && can_fuse();
  }

  bool can_fuse() const {
    if (!can_fuse_) {
      optimize(item_, Passes::Structure, compilation_);
      can_fuse_ = can_fuse_groups(item_);
    }
    return *can_fuse_;
  }

  /// Whether it has the work-items for a vector, and is not just a slower way to the same lanes.
  bool is_promising(const Layout &layout) const {
    const uint64_t size = shape_.local_size[layout.axis];
    const uint64_t items = required_items(item_);
    if (row_of(layout) < 2 ||
        (is_blind_ && layout.kind != Layout::Kind::rows && layout.kind != Layout::Kind::flat)) {
      return false;
    }
    if (layout.kind == Layout::Kind::flat) {
      return !fills_vectors(size) && row_of({}) < target::longest_known_axis &&
             (fact::may_wait.of(item_) ? size < items : !is_contained(shape_.local_size, items));
    }
    if (layout.kind == Layout::Kind::joined) {
      return shape_.length[layout.axis] > 1 && !fills_vectors(size);
    }
    return layout.kind == Layout::Kind::rows ||
           (items == 1 ? !can_join_groups(item_) : shape_.has_many_groups && row_of(layout) >= 4);
  }

  /// The plainest come first.
  SmallVector<Layout> promising_layouts() const {
    SmallVector<Layout> layouts;
    for (const Layout::Kind kind :
         {Layout::Kind::rows, Layout::Kind::flat, Layout::Kind::joined, Layout::Kind::fused}) {
      for (unsigned axis = 0; axis < shape_.rank; ++axis) {
        if (const Layout layout{kind, axis}; is_promising(layout) && is_correct(layout)) {
          layouts.push_back(layout);
        }
      }
    }
    return layouts;
  }

  Function *rewritten(const Layout &layout) const {
    Function *copy = transposed_copy(item_, layout.axis);
    if (layout.kind == Layout::Kind::rows) {
      return copy;
    }
    if (layout.kind == Layout::Kind::flat) {
      flatten_items(*copy, shape_);
    } else if (layout.kind == Layout::Kind::joined) {
      join_groups(*copy, shape_);
    } else {
      fuse_groups(*copy, shape_, lanes_for(layout));
    }
    optimize(*copy, Passes::Region, compilation_);
    return copy;
  }

  Estimate estimate(Function &copy, const Layout &layout) const {
    const uint64_t row = row_of(layout);
    const unsigned lanes = lanes_for(layout);
    // Narrowed to its period, a flat group would only be a slower way to its rows.
    const Cycles cycles = layout.kind == Layout::Kind::flat
                              ? estimate_at(copy, lanes, compilation_).cycles
                              : estimate_at_best_width(copy, lanes, compilation_).cycles;
    double each = std::min(cycles.per_item(row), cycles.scalar);
    if (layout.kind == Layout::Kind::fused &&
        fused_bytes(item_, shape_, lanes) > most_cached_fused_bytes) {
      each *= uncached_slowdown;
    }
    const uint64_t items = loop_length(copy, 0) * loop_length(copy, 1) * loop_length(copy, 2);
    // The levels of an unrolled tree follow one another at no cost.
    const double barriers = std::max(cycles.barriers - count_tree_levels(copy), 0.0);
    const double overhead =
        sees_groups(copy) ? (group_cycles + barriers * barrier_cycles) / static_cast<double>(items)
                          : 0;
    const double wasted = overhead + cycles.scattered / cycles.lanes;
    const bool is_good =
        fills_vectors(row) && fills_vectors(cycles.lanes) && wasted < tolerable_waste * each;
    const bool stays_scalar = cycles.per_item(row) > cycles.scalar;
    return {each + overhead, is_good, stays_scalar};
  }

  Choice quickest(ArrayRef<Layout> layouts) const {
    Choice best{layouts.front(), rewritten(layouts.front())};
    Estimate to_beat = estimate(*best.item, best.layout);
    // A layout that keeps the order does not count its own margin against one that does not.
    double in_order = to_beat.cycles;
    for (const Layout &layout : layouts.drop_front()) {
      if (to_beat.is_good) {
        break;
      }
      Choice other{layout, rewritten(layout)};
      Estimate estimated = estimate(*other.item, layout);
      const bool keeps_order = layout.axis == 0 && layout.kind != Layout::Kind::fused;
      estimated.cycles *= keeps_order ? layout_margin : reordering_margin;
      if (estimated.cycles < (keeps_order ? to_beat.cycles : std::min(to_beat.cycles, in_order))) {
        in_order = keeps_order ? estimated.cycles / layout_margin : in_order;
        to_beat = estimated;
        std::swap(best, other);
      }
      other.item->eraseFromParent();
    }
    if (to_beat.stays_scalar && may_lose_to_scalar(best.layout)) {
      std::exchange(best.item, nullptr)->eraseFromParent();
    }
    return best;
  }

  Function &item_;
  const target::LaunchShape &shape_;
  Compilation &compilation_;
  VectorUnit unit_;
  /// The kernel cannot tell groups apart, so its rows run on through them as it is.
  bool is_blind_;
  mutable std::optional<bool> can_fuse_;
};

} // namespace

void choose_layout(Function &item, Compilation &compilation) {
  const std::optional<target::LaunchShape> &shape = compilation.options.launch_shape;
  if (shape && !fact::flat.of(item) && (shape->has_local_size() || !sees_groups(item)) &&
      !vectorizer_disabled_by(item, compilation) &&
      compilation.vector_unit(item).native_lanes() >= 2) {
    LayoutChooser(item, *shape, compilation).choose();
  }
}

} // namespace cpudev::compiler
