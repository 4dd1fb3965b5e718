// How often a function's loops run, as far as LLVM's scalar evolution can tell.
#pragma once

#include <llvm/Analysis/AssumptionCache.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ScalarEvolution.h>
#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/IR/Dominators.h>

namespace cpudev::compiler {

/// A count is zero if it is unknown.
class LoopCounts {
public:
  // Scalar evolution changes neither analysis.
  LoopCounts(llvm::Function &function, const llvm::DominatorTree &dominators,
             const llvm::LoopInfo &loops)
      : library_(library_facts_), assumptions_(function),
        evolution_(function, library_, assumptions_, const_cast<llvm::DominatorTree &>(dominators),
                   const_cast<llvm::LoopInfo &>(loops)) {}

  unsigned exact(const llvm::Loop &loop) { return evolution_.getSmallConstantTripCount(&loop); }
  unsigned most(const llvm::Loop &loop) { return evolution_.getSmallConstantMaxTripCount(&loop); }
  llvm::ScalarEvolution &evolution() { return evolution_; }

private:
  llvm::TargetLibraryInfoImpl library_facts_;
  llvm::TargetLibraryInfo library_;
  llvm::AssumptionCache assumptions_;
  llvm::ScalarEvolution evolution_;
};

} // namespace cpudev::compiler
