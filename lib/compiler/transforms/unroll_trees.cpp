#include "transforms/unroll_trees.hpp"

#include "analysis/active_items.hpp"
#include "analysis/loop_counts.hpp"
#include "analysis/vectorizable.hpp"
#include "ir/intrinsics.hpp"
#include "ir/item.hpp"
#include "transforms/optimize.hpp"

#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/LoopUtils.h>

namespace cpudev::compiler {
using namespace llvm;

namespace {

/// The levels of a binary tree over the largest group, and one more.
constexpr unsigned most_levels = 14;
/// Each level is a region to compile, and a long one gains little from losing its mask.
constexpr size_t most_level_instructions = 40;

bool bounds_local_id(const Instruction &instruction, const Loop &loop) {
  const auto *comparison = dyn_cast<ICmpInst>(&instruction);
  if (!comparison || comparison->isEquality()) {
    return false;
  }
  const bool is_less =
      ICmpInst::isLT(comparison->getPredicate()) || ICmpInst::isLE(comparison->getPredicate());
  return axis_of_local_id(comparison->getOperand(is_less ? 0 : 1)) == 0U &&
         !loop.isLoopInvariant(comparison->getOperand(is_less ? 1 : 0));
}

/// The loop's one barrier, if it is short, passes that in each iteration, and bounds the local id.
CallInst *barrier_of_tree(const Loop &loop, const DominatorTree &dominators) {
  size_t size = 0;
  SmallVector<CallInst *, 1> barriers;
  bool is_bounded = false;
  for (BasicBlock *block : loop.blocks()) {
    size += block->size();
    for (Instruction &instruction : *block) {
      is_bounded |= bounds_local_id(instruction, loop);
      if (is_barrier(instruction)) {
        barriers.push_back(cast<CallInst>(&instruction));
      }
    }
  }
  const bool is_tree = loop.isInnermost() && loop.getLoopLatch() && is_bounded &&
                       size <= most_level_instructions && barriers.size() == 1 &&
                       dominators.dominates(barriers[0]->getParent(), loop.getLoopLatch());
  return is_tree ? barriers[0] : nullptr;
}

using TreeVisitor = function_ref<void(Loop &loop, CallInst &barrier, unsigned levels)>;

void for_each_tree(Function &item, TreeVisitor visit) {
  if (required_items(item) == 0 || !has_barrier(item)) {
    return;
  }
  const DominatorTree dominators(item);
  const LoopInfo loops(dominators);
  LoopCounts counts(item, dominators, loops);
  for (Loop *loop : loops.getLoopsInPreorder()) {
    CallInst *barrier = barrier_of_tree(*loop, dominators);
    if (const unsigned levels = barrier ? counts.exact(*loop) : 0;
        levels != 0 && levels <= most_levels) {
      visit(*loop, *barrier, levels);
    }
  }
}

} // namespace

unsigned count_tree_levels(Function &item) {
  unsigned count = 0;
  for_each_tree(item, [&](Loop &, CallInst &, unsigned levels) { count += levels; });
  return count;
}

void unroll_trees(Function &item, Compilation &compilation) {
  if (vectorizer_disabled_by(item, compilation)) {
    return;
  }
  bool found = false;
  for_each_tree(item, [&](Loop &loop, CallInst &barrier, unsigned levels) {
    barrier.removeFnAttr(Attribute::NoDuplicate);
    addStringMetadataToLoop(&loop, "llvm.loop.unroll.count", levels);
    found = true;
  });
  if (!found) {
    return;
  }
  optimize(item, Passes::Unroll, compilation);
  for (Instruction &barrier : make_filter_range(instructions(item), is_barrier)) {
    cast<CallInst>(barrier).setCannotDuplicate();
  }
  optimize(item, Passes::Region, compilation);
}

} // namespace cpudev::compiler
