// The loops that run one region for every work-item of a group.
#pragma once

#include "analysis/active_items.hpp"
#include "transforms/optimize.hpp"

namespace cpudev::compiler {

/// The forms in which a region can run. Each has the region's parameters, with its first item's
/// ids.
struct RegionCode {
  bool is_vector() const { return wide || masked; }

  /// One item. Loops inline it, so it is left as it is.
  llvm::Function *scalar = nullptr;
  /// `wide_lanes` items. It may return false, and has then done nothing. May be null.
  llvm::Function *wide = nullptr;
  unsigned wide_lanes = 0;
  /// As many items as a last parameter says, up to `masked_lanes`. May be null.
  llvm::Function *masked = nullptr;
  unsigned masked_lanes = 0;
  /// Rows of up to this many items are quicker one by one.
  unsigned most_scalar_items = 0;
  /// Whether to walk by columns: rows are likely to be of one or two vectors, or share cache lines.
  bool is_tiled = false;
  Extent extent;
};

using Arguments = llvm::SmallVector<llvm::Value *, 48>;

/// Builds a function with debug information of its own, into which a kernel's code is inlined.
class KernelFunctionBuilder : public llvm::IRBuilder<> {
public:
  /// `scope` is the kernel's, or null.
  KernelFunctionBuilder(llvm::Function &function, llvm::DISubprogram *scope);

  llvm::Value *call_inline(llvm::Function &callee, llvm::ArrayRef<llvm::Value *> arguments);
  /// Once the function is whole.
  void finish(Optimizer &optimizer, Pipeline pipeline);

  llvm::DISubprogram *kernel_scope() const { return scope_; }

private:
  llvm::Function &function_;
  llvm::DISubprogram *scope_;
  llvm::SmallVector<llvm::CallInst *> calls_;
};

/// `first` are the arguments for the group's first item, and `counts` its items on each axis.
/// `slots` is the variable that holds the group's slots.
void emit_item_loops(KernelFunctionBuilder &builder, const RegionCode &code, const Arguments &first,
                     std::array<llvm::Value *, axes> counts, llvm::AllocaInst &slots,
                     Optimizer &optimizer);

} // namespace cpudev::compiler
