// The item function: a kernel's body, with all that a work-item may ask about as parameters.
#pragma once

#include "pipeline.hpp"

#include <llvm/IR/DebugInfoMetadata.h>

namespace cpudev::compiler {

inline constexpr unsigned axes = 3;

/// The leading parameters of an item function, and of all that is made from it. Each one before
/// `rank` is the first of three, one for each axis.
namespace field {
enum : uint8_t {
  global_id = 0,
  /// The low half of the global id, which is all that most kernels keep.
  narrow_global_id = 3,
  local_id = 6,
  group_id = 9,
  local_size = 12,
  whole_local_size = 15,
  global_size = 18,
  global_offset = 21,
  group_count = 24,
  rank = 27,
  services,
  local_memory,
  /// The item's place among all of its group's.
  item_index,
  item_memory,
  /// The items that `item_memory` has room for.
  item_capacity,
  /// Where a region leaves the values that the whole group shares.
  group_slots,
  /// See deferred_adds.hpp.
  deferred_adds,
  /// The kernel's own parameters follow.
  count
};
} // namespace field

struct Item {
  /// The launch's axis that the function knows as `axis`, and the reverse.
  unsigned launch_axis(unsigned axis) const {
    return axis == 0 ? lane_axis : axis == lane_axis ? 0 : axis;
  }
  /// Of a group, or zero.
  uint64_t required_size(unsigned axis) const {
    return kernel->required_group_size[launch_axis(axis)];
  }

  const SourceKernel *kernel = nullptr;
  llvm::Function *function = nullptr;
  /// The kernel's place in the source, if there is debug information. Until they are inlined into
  /// an entry, all the functions made from an item have their locations in this scope.
  llvm::DISubprogram *scope = nullptr;
  uint64_t local_memory_size = 0;
  bool defers_adds = false;
  /// See waiting.hpp.
  bool may_wait = false;
  /// See memory_order.hpp.
  bool fences_at_barriers = false;
  /// See lane_axis.hpp.
  unsigned lane_axis = 0;
};

/// Moves the body out of a flattened kernel.
Item make_item(const SourceKernel &kernel);

/// Whether the code uses an id on `axis`.
bool asks_about_axis(const llvm::Function &function, unsigned axis);

/// Whether the code tells one work-group from the next, so that groups cannot be joined.
bool sees_groups(const llvm::Function &function);

/// Whether `instruction` changes what other work-items, or later regions of this one, can see.
bool has_outward_effect(const llvm::Instruction &instruction);

} // namespace cpudev::compiler
