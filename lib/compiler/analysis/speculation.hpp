// Speculation: which checks of strides the wide form makes once, so that all later code can take
// the stride for exact. If such a check fails, the wide form bails out, and the masked form runs
// the same work-items from the start.
//
// How it works. A check qualifies if an address or a branch depends on it, and if no effect can
// come before it. Comparisons that would fail for most vectors, or only after a loop's work, are
// left out.
//
// Why it is correct. Running the work-items again is harmless if the first attempt left no trace.
// So no path to the check may pass an effect (see has_outward_effect()). Vector code runs both
// sides of a divergent branch, so where some lanes may be elsewhere, no block that runs earlier may
// have an effect either. The other conditions concern speed alone.
//
// Cost. Each update is linear in the size of the function.
#pragma once

#include "analysis/divergence.hpp"
#include "analysis/strides.hpp"

#include <llvm/ADT/DenseSet.h>

namespace cpudev::compiler {

class Speculation {
public:
  explicit Speculation(const Flow &flow);

  /// Call it whenever the divergence of `flow` has changed.
  void update(const Flow &flow);

  /// Whether the code may bail out when the check of `instruction` fails, and seldom would.
  bool suits(const Flow &flow, const llvm::Instruction &instruction,
             const Derivation &derived) const;

private:
  llvm::DenseSet<const llvm::Value *> address_and_branch_inputs_;
  llvm::DenseSet<const llvm::BasicBlock *> after_loop_;
  /// The instructions before which no lane has had an effect.
  llvm::DenseSet<const llvm::Instruction *> before_effects_;
};

} // namespace cpudev::compiler
