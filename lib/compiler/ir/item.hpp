// The item function: a kernel's body, with all that a work-item may ask about as parameters.
#pragma once

#include "ir/facts.hpp"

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
  /// The program's instance of its variables: see frontend/program_variables.hpp.
  variables,
  /// Where an item that fails the launch leaves its message.
  failure,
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

/// The launch's axis that `function` knows as `axis`, and the reverse.
unsigned launch_axis(const llvm::Function &function, unsigned axis);

/// The size that the kernel requires of its groups on the function's `axis`, or zero.
uint64_t required_size(const llvm::Function &function, unsigned axis);

/// The same, on all axes together.
uint64_t required_items(const llvm::Function &function);

/// The most work-items that the loop on `axis` runs for a group, or zero if that is unknown.
uint64_t loop_length(const llvm::Function &function, unsigned axis);

/// Tells LLVM the least and the greatest value of a field.
void set_range(llvm::Function &function, unsigned index, uint64_t least, uint64_t most);

bool has_barrier(const llvm::Function &function);
/// Whether it uses local memory, or the columns of the work-group functions.
bool shares_memory(const llvm::Function &function);

/// Whether the code uses an id on `axis`.
bool asks_about_axis(const llvm::Function &function, unsigned axis);

/// Whether the code tells one work-group from the next, so that groups cannot be joined.
bool sees_groups(const llvm::Function &function);

} // namespace cpudev::compiler
