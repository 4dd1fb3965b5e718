// Active items: the work-items for which a region has an effect. In `if (local_id < n) { ... }`
// between two barriers, the items from n on need not run at all.
//
// How it works. It finds the block that dominates all of the region's outward effects, and the
// branch edges that dominate that block. A condition on such an edge bounds an axis if it limits
// the local id from above, by a value that can be computed from what the whole group shares. A
// region with no effect has one active item.
//
// Why it is correct. An item beyond a bound reaches no effect, and saving a value in item memory
// counts as one. It would still write the group's slots. But if every item reaches every barrier,
// all write the same there, so it is enough that the first item always runs. Otherwise there are no
// bounds.
//
// Cost. One dominator tree, and a walk up it for each effect. `deepest_limit` bounds the search of
// a limit's operands.
#pragma once

#include "ir/compilation.hpp"
#include "ir/item.hpp"

#include <array>

namespace cpudev::compiler {

class ActiveItems {
public:
  /// An active item's local id is below `limit`, or equal to it if the bound is inclusive.
  struct Bound {
    /// A value of the region, or null for no bound. It reads no memory, and is safe to speculate.
    llvm::Value *limit = nullptr;
    bool is_signed = false;
    bool inclusive = false;
  };

  /// The region must outlive this object, unchanged.
  ActiveItems(llvm::Function &region, const Compilation &compilation);

  const Bound &bound(unsigned axis) const { return bounds_[axis]; }
  bool is_bounded(unsigned axis) const { return bounds_[axis].limit != nullptr; }
  /// Whether only the first item on `axis` ever runs.
  bool is_one_item(unsigned axis = 0) const;

private:
  void note_condition(llvm::Value *condition, bool holds);

  std::array<Bound, axes> bounds_;
};

} // namespace cpudev::compiler
