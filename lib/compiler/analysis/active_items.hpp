// Active items: the work-items for which a region has an effect. In `if (local_id < n) { ... }`
// between two barriers, the items from n on need not run at all.
//
// How it works. A condition on a branch edge bounds an axis if it limits the local id from above,
// by a value that can be computed from what the whole group shares. A block has the bounds of the
// edges that dominate it. An axis is bounded if every block with an outward effect has a bound on
// it, and the greatest of those counts. A region with no effect has one active item.
//
// Why it is correct. An item beyond all bounds reaches no effect, and saving a value in item memory
// counts as one, as does a sub-group operation. It would still write the group's slots. But if
// every item reaches every barrier, all write the same there, so it is enough that the first item
// always runs. Otherwise there are no bounds.
//
// Cost. One dominator tree, and a walk down it. `deepest_limit` bounds the search of
// a limit's operands.
#pragma once

#include "ir/compilation.hpp"
#include "ir/item.hpp"

#include <array>

namespace cpudev::compiler {

/// Whether `value` can be computed once for the group, before the region runs.
bool is_group_invariant(const llvm::Value *value);

/// The axis whose local id `value` is, or extends.
std::optional<unsigned> axis_of_local_id(const llvm::Value *value);

class ActiveItems {
public:
  /// An active item's local id is below `limit`, or equal to it if the bound is inclusive.
  struct Bound {
    /// A value of the region, or null for no bound. It reads no memory, and is safe to speculate.
    llvm::Value *limit = nullptr;
    bool is_signed = false;
    bool inclusive = false;

    bool operator==(const Bound &) const = default;
  };

  /// The region must outlive this object, unchanged.
  ActiveItems(llvm::Function &region, const Compilation &compilation);

  /// An active item is within at least one of them. Empty if the axis is not bounded.
  llvm::ArrayRef<Bound> bounds(unsigned axis) const { return bounds_[axis]; }
  bool is_bounded(unsigned axis) const { return !bounds_[axis].empty(); }
  /// Whether only the first item on `axis` ever runs.
  bool is_one_item(unsigned axis = 0) const { return constant_count(axis) == 1; }
  /// How many items on `axis` run at most, if all its bounds are constant. Otherwise zero.
  uint64_t constant_count(unsigned axis) const;

private:
  std::array<llvm::SmallVector<Bound, 1>, axes> bounds_;
};

} // namespace cpudev::compiler
