// The loops that run one region for every work-item of a group.
//
// Terms. A row is the items that differ only on axis 0. The remainder is a function that runs what
// the wide form does not: the ends of rows, and vectors on which its speculation fails. It uses the
// masked form or scalar code, and its symbol ends in `.edge`. A tiled region runs column by column.
//
// How it works. The loops on each axis cover only the active items. A row runs in wide vectors
// while whole ones fit, and calls the remainder for each of the others. A region that is
// vectorized along its own loops may have a wide form too, which runs if those loops are short.
//
// Why it is correct. Between two barriers, a group's items may run in any order. A wide form that
// fails has had no effect, so its items run once. Vector code assumes that the low 32 bits of its
// ids do not wrap, signed or unsigned, so items whose ids cross a multiple of 2^31 run one at a
// time.
#pragma once

#include "analysis/active_items.hpp"
#include "workgroup/function_builder.hpp"
#include "workgroup/yields.hpp"

namespace cpudev::compiler {

/// The forms in which a region can run, as its facts give them.
struct RegionCode {
  RegionCode(llvm::Function &region, const Compilation &compilation);

  bool is_vector() const { return wide || masked; }

  /// The region itself, which runs one item.
  llvm::Function *scalar;
  llvm::Function *wide = fact::wide_form.of(*scalar);
  unsigned wide_lanes = fact::wide_lanes.of(*scalar);
  llvm::Function *masked = fact::masked_form.of(*scalar);
  unsigned masked_lanes = fact::masked_lanes.of(*scalar);
  unsigned most_scalar_items = fact::most_scalar_items.of(*scalar);
  /// Zero unless the masked form is resumable.
  uint64_t frame_size = fact::frame_size.of(*scalar);
  /// No work-item is left to a remainder.
  bool wide_runs_all = fact::whole_rows.of(*scalar) && !masked;
  bool along_own_loop = fact::along_own_loop.of(*scalar);
  bool is_tiled = fact::tiled.of(*scalar);
  ActiveItems active_items;
};

/// `first` are the arguments for the group's first item, and `counts` its items on each axis.
/// `slots` is the variable that holds the group's slots.
void emit_item_loops(KernelFunctionBuilder &builder, const RegionCode &code, const Arguments &first,
                     std::array<llvm::Value *, axes> counts, llvm::AllocaInst &slots,
                     Compilation &compilation);

} // namespace cpudev::compiler
