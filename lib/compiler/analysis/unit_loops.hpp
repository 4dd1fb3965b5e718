// Unit loops: those that count up by one, and leave only at their end, by comparing the counter
// with a bound that they do not change.
//
// How it works. It matches the form that LLVM's loop rotation leaves, and needs no preheader.
//
// Cost. A dominator tree and the loops, for shared_counts().
#pragma once

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Instructions.h>

namespace cpudev::compiler {

/// `i = start; do { ... } while (++i < end);`
struct UnitLoop {
  static std::optional<UnitLoop> of(const llvm::Loop &loop);

  llvm::Value *start;
  llvm::Value *end;
  /// By which it goes on: a signed or unsigned `<`, or `!=`.
  llvm::CmpInst::Predicate predicate;
  llvm::BranchInst *latch;
};

/// The region's innermost loops, if all are unit loops whose bounds the whole group shares.
/// Otherwise none.
llvm::SmallVector<UnitLoop> shared_counts(llvm::Function &region);

} // namespace cpudev::compiler
