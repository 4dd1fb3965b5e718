// optimize-items: simplifies each item function with LLVM's scalar passes, before our analyses look
// at it. This file also lists LLVM's passes for every later stage.
//
// How it works. Each list is text for LLVM's pass builder. LLVM learns about address spaces from
// analysis/aliasing.hpp. With optimisation off, only the lists that our own passes depend on run.
//
// Why it is correct. LLVM keeps the meaning of one work-item's code. To LLVM a barrier is a
// convergent call that cannot be duplicated and may touch any shared memory, so it neither moves an
// access to such memory across a barrier nor changes which work-items reach one.
//
// Cost. That of LLVM's passes, of which those on loops and GVN grow faster than the function.
#pragma once

#include "ir/compilation.hpp"

namespace cpudev::compiler {

enum class Passes : uint8_t {
  /// Promotes variables to values, and folds constants and branches.
  Promote,
  /// Unrolls the loops that `Item` would, to show how long a function will be.
  Measure,
  /// Simplifies the code of one work-item.
  Item,
  /// Cleans up a region that has been cut from an item function.
  Region,
  /// Splits operations on OpenCL's vector types into one for each element.
  Scalarize,
  /// Gives reducible control flow without switches, and loops in simplified and LCSSA form.
  Structure,
  /// Unrolls the loops whose metadata asks for it.
  Unroll,
  /// Deletes what is unused, and moves nothing.
  Sweep,
  /// Cleans up after the vectorizer.
  Widened,
  /// For loops over work-items, around code that is already vectorized.
  VectorLoops,
  /// For so many loops over work-items that the passes on loops would take minutes.
  ManyLoops,
  /// Runs LLVM's vectorizer on the loops within one work-item.
  InnerLoops,
  /// For loops over work-items, around scalar code.
  ScalarLoops,
};

void optimize(llvm::Function &function, Passes passes, Compilation &compilation);

bool has_loops(const llvm::Function &function);

void optimize_item(llvm::Function &item, Compilation &compilation);

} // namespace cpudev::compiler
