// The work-items for which a region has anything to do.
#pragma once

#include "ir/compilation.hpp"
#include "ir/item.hpp"

#include <llvm/IR/IRBuilder.h>

namespace cpudev::compiler {

/// In `if (local_id < n) { ... }` between two barriers, items from n on need not run at all.
class ActiveItems {
public:
  /// The region must outlive this object, unchanged.
  ActiveItems(llvm::Function &region, const Compilation &compilation);

  bool is_bounded(unsigned axis) const { return bounds_[axis].limit != nullptr; }
  /// Whether only the first item on `axis` ever runs.
  bool is_one_item(unsigned axis = 0) const;
  /// How many of the `count` items on `axis` must run, at least one, given the region's arguments.
  llvm::Value *emit(llvm::IRBuilderBase &builder, unsigned axis, llvm::Value *count,
                    llvm::ArrayRef<llvm::Value *> arguments) const;

private:
  struct Bound {
    llvm::Value *limit = nullptr;
    bool is_signed = false;
    bool inclusive = false;
  };

  void note_condition(llvm::Value *condition, bool holds);

  std::array<Bound, axes> bounds_;
};

} // namespace cpudev::compiler
