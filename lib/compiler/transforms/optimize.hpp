// LLVM's own passes, in the orders that suit each stage of lowering.
#pragma once

#include "ir/compilation.hpp"

namespace cpudev::compiler {

enum class Passes : uint8_t {
  /// Variables become values, and nothing more.
  Promote,
  /// The code of one work-item.
  Item,
  /// The same, once it has been cut or rewritten.
  Region,
  /// Operations on OpenCL's vector types become one for each element.
  Scalarize,
  /// Reducible control flow without switches, with loops in simplified and closed form.
  Structure,
  /// Loops whose metadata asks for it.
  Unroll,
  /// What the vectorizer leaves.
  Widened,
  /// Loops over work-items, around code that is already vectorized.
  VectorLoops,
  /// So many loops over work-items that the passes on loops would take minutes.
  ManyLoops,
  /// LLVM's vectorizer, on the loops within one work-item.
  InnerLoops,
  /// Loops over work-items, around scalar code.
  ScalarLoops,
};

/// With optimisation off, only the passes that our own depend on do anything.
void optimize(llvm::Function &function, Passes passes, Compilation &compilation);

void optimize_item(llvm::Function &item, Compilation &compilation);

} // namespace cpudev::compiler
