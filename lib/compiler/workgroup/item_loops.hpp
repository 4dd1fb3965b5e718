// The loops that run one region for every work-item of a group.
#pragma once

#include "analysis/active_items.hpp"
#include "workgroup/function_builder.hpp"

namespace cpudev::compiler {

/// The forms in which a region can run, as its facts give them.
struct RegionCode {
  RegionCode(llvm::Function &region, const Compilation &compilation);

  bool is_vector() const { return wide || masked; }

  /// One item. Loops inline it, so it is left as it is.
  llvm::Function *scalar;
  llvm::Function *wide = fact::wide_form.of(*scalar);
  unsigned wide_lanes = fact::wide_lanes.of(*scalar);
  llvm::Function *masked = fact::masked_form.of(*scalar);
  unsigned masked_lanes = fact::masked_lanes.of(*scalar);
  unsigned most_scalar_items = fact::most_scalar_items.of(*scalar);
  bool is_tiled = fact::tiled.of(*scalar);
  ActiveItems active_items;
};

/// `first` are the arguments for the group's first item, and `counts` its items on each axis.
/// `slots` is the variable that holds the group's slots.
void emit_item_loops(KernelFunctionBuilder &builder, const RegionCode &code, const Arguments &first,
                     std::array<llvm::Value *, axes> counts, llvm::AllocaInst &slots,
                     Compilation &compilation);

} // namespace cpudev::compiler
