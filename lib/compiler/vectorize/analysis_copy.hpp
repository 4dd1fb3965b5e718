// A copy of a region, laid out and analysed for one width.
#pragma once

#include "analysis/shapes.hpp"
#include "transforms/optimize.hpp"

namespace cpudev::compiler {

/// Its adjacent accesses are joined, and its indices widened. Its private arrays are interleaved,
/// so it describes a lane but is no longer fit to run.
class AnalysisCopy {
public:
  AnalysisCopy(llvm::Function &region, ComparedItems items, Compilation &compilation);

  llvm::Function &function() const { return *copy_; }
  const Shapes &shapes() const { return *shapes_; }

private:
  struct Eraser {
    void operator()(llvm::Function *function) const { function->eraseFromParent(); }
  };

  std::unique_ptr<llvm::Function, Eraser> copy_;
  std::unique_ptr<Shapes> shapes_;
};

} // namespace cpudev::compiler
