#include "analysis/rare_blocks.hpp"

#include <llvm/Analysis/CFG.h>
#include <llvm/IR/ProfDataUtils.h>

namespace cpudev::compiler {
using namespace llvm;

bool is_rarely_taken(const Instruction &branch, unsigned successor) {
  // __builtin_expect gives odds of 2,000 to 1, which LLVM lowers when it merges branches.
  constexpr uint64_t least_odds = 100;
  SmallVector<uint32_t, 2> weights;
  return isa<BranchInst, SelectInst>(branch) && extractBranchWeights(branch, weights) &&
         weights[1 - successor] > least_odds * weights[successor];
}

bool is_rarely_entered(const BasicBlock &block) {
  const BasicBlock *before = block.getSinglePredecessor();
  return before && is_rarely_taken(*before->getTerminator(), GetSuccessorNumber(before, &block));
}

bool is_rare(const BasicBlock &block, const DominatorTree &dominators) {
  // The bound keeps the estimates linear. A slow path may branch for each of 16 elements.
  constexpr unsigned deepest_path = 20;
  const DomTreeNode *node = dominators.getNode(&block);
  for (unsigned depth = 0; node && depth < deepest_path; ++depth, node = node->getIDom()) {
    if (is_rarely_entered(*node->getBlock())) {
      return true;
    }
  }
  return false;
}

} // namespace cpudev::compiler
