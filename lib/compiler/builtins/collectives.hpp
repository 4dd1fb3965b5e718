// What the families of sub-group and work-group functions share.
#pragma once

#include "builtins/generate.hpp"
#include "ir/folds.hpp"
#include "ir/intrinsics.hpp"

namespace cpudev::compiler {

llvm::Value *call_intrinsic(Definition &body, ItemIntrinsic intrinsic,
                            llvm::ArrayRef<llvm::Value *> arguments = {});

/// The product of LocalSize or WholeLocalSize on all axes, as an i32.
llvm::Value *count_items(Definition &body, ItemIntrinsic size);

/// Whether the function has the result and parameters of `prototype`, such as "T:Tu". `T` stands
/// for a scalar or a vector of numbers, and `S` for a scalar; each is the type of the first
/// parameter. The others are `i` for int, `u` for uint, `z` for size_t, `m` for uint4, `s` for
/// memory_scope and `v` for void.
bool has_prototype(const Definition &body, llvm::StringRef prototype);

/// A fold as a function's name ends in it.
struct NamedFold {
  /// Reads a text such as "reduce_logical_and". Nothing if the first parameter does not suit it.
  static std::optional<NamedFold> parse(const Definition &body, llvm::StringRef text);

  /// Runs `emit` on the first argument. A logical fold works on 0 and 1.
  llvm::Value *apply(Definition &body, llvm::function_ref<llvm::Value *(llvm::Value *)> emit) const;

  Fold fold;
  bool is_logical = false;
};

} // namespace cpudev::compiler
