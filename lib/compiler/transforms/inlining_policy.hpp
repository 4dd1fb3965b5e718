// Which functions become subroutines (ir/subroutine.hpp), and which of their calls a kernel inlines
// all the same.
//
// Terms. A function's size is its instructions once its loops are unrolled. A kernel's growth is
// the size that inlining would add beyond one copy of each function. A subroutine branches if most
// of its code is conditional, as where a hash's update switches on the length so far.
//
// How it works. A function becomes a subroutine if it says `noinline` and is not tiny, or if it is
// large enough to repay a call and its copies would add much code. Each of the others adds a
// bounded size, or a bounded size for each call in the source. A kernel then inlines what it can
// afford: everything if its growth is small, and otherwise the subroutines that it reaches by one
// call, those that branch if a trial on a copy folds most of their code away, and the calls in its
// loops if those are few. Inlined code knows its constant arguments, and keeps its arrays in
// registers. A function that communicates stays a call only where nesting would multiply it.
//
// Why it is correct. Only can_be_subroutine() and may_communicate() matter to that. The rest trades
// build time for speed.
//
// Cost. Linear in the function, plus the unrolling of a copy if it has loops and several callers.
// A trial simplifies up to `largest_trial` instructions, once for a kernel.
#pragma once

#include "analysis/argument_ranges.hpp"
#include "ir/compilation.hpp"

#include <llvm/IR/Instructions.h>

namespace cpudev::compiler {

class InliningPolicy {
public:
  explicit InliningPolicy(Compilation &compilation) : compilation_(compilation) {}

  /// Comes before the questions about a kernel's functions.
  void begin_kernel(const llvm::Function &kernel) { call_paths_ = {{&kernel, 1}}; }

  /// For a function whose own calls are settled, before any call of it is inlined.
  bool keeps(llvm::Function &function, bool says_noinline);

  /// The calls of subroutines to inline next in a kernel. Ask again until there are none.
  llvm::SmallVector<llvm::CallInst *> affordable_calls(llvm::Function &kernel);

  /// For a function whose remaining calls all stay.
  void promote_around_calls(llvm::Function &function) const;

private:
  struct Sizes {
    double own = 0;
    /// With all the calls inlined that may be.
    double inlined = 0;
    /// With the calls of branching subroutines inlined.
    double unfolded = 0;
    bool branches = false;
    bool must_stay = false;
  };

  double call_paths(const llvm::Function &function);
  bool multiplies_with_nesting(const llvm::Function &function);
  double total(double Sizes::*size, llvm::ArrayRef<llvm::CallInst *> calls) const;
  llvm::SmallVector<llvm::CallInst *> branching_calls(llvm::Function &function) const;
  bool branches_fold_away(llvm::Function &kernel) const;
  llvm::SmallVector<llvm::CallInst *> optional_calls(llvm::Function &function) const;

  Compilation &compilation_;
  llvm::DenseMap<const llvm::Function *, Sizes> subroutines_;
  ArgumentRanges ranges_;
  /// From the current kernel to each function that has been asked about.
  llvm::DenseMap<const llvm::Function *, double> call_paths_;
  /// The result of branches_fold_away() for each kernel that has been tried.
  llvm::DenseMap<const llvm::Function *, bool> trials_;
};

} // namespace cpudev::compiler
