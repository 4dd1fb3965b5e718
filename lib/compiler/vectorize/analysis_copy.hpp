// The analysis copy: a temporary copy of a region, rewritten and analysed for one width. The cost
// model and the vectorizer both work from one, so that the estimates are of the code that is built.
#pragma once

#include "analysis/shapes.hpp"
#include "ir/compilation.hpp"
#include "ir/scratch_function.hpp"

namespace cpudev::compiler {

/// It has been through outline-waits, outline-retries, buffer-rows, unroll-row-loops,
/// interleave-arrays or interleave-webs, join-accesses and widen-indices. With its arrays
/// interleaved it describes one lane, and cannot run as scalar code.
class AnalysisCopy {
public:
  AnalysisCopy(llvm::Function &region, ComparedItems items, Compilation &compilation);
  /// Of the subroutine of `form`, for the width and the pattern that `form` was declared with.
  AnalysisCopy(const llvm::Function &form, Compilation &compilation);

  llvm::Function &function() const { return *copy_; }
  const Shapes &shapes() const { return *shapes_; }

private:
  void analyse(ComparedItems items, Compilation &compilation);

  /// They outlive the copy, which calls them.
  std::vector<ScratchFunction> retries_;
  ScratchFunction copy_;
  std::unique_ptr<Shapes> shapes_;
};

} // namespace cpudev::compiler
