#include "vectorize/outline_waits.hpp"

#include "analysis/waiting.hpp"
#include "common/failure.hpp"
#include "ir/facts.hpp"
#include "ir/source_name.hpp"
#include "ir/sub_group.hpp"
#include "transforms/optimize.hpp"
#include "vectorize/retry_loops.hpp"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>

namespace cpudev::compiler {
using namespace llvm;

namespace {

using Stretch = SmallSetVector<BasicBlock *, 16>;

SmallVector<BasicBlock *> waits_of_single_items(Function &region) {
  SmallVector<BasicBlock *> blocks;
  for (const Wait &wait : find_waits(region)) {
    if (!wait.is_in_lockstep) {
      blocks.push_back(wait.block);
    }
  }
  return blocks;
}

/// Gives each instruction that no stretch may have a block of its own.
SmallPtrSet<BasicBlock *, 16> isolate_stops(Function &region) {
  SmallVector<Instruction *> ends;
  SmallVector<BasicBlock *> headers;
  const DominatorTree dominators(region);
  const LoopInfo loops(dominators);
  for (const Loop *loop : loops.getLoopsInPreorder()) {
    if (has_sub_group_operation(loop->blocks())) {
      headers.push_back(loop->getHeader());
      ends.push_back(loop->getLoopLatch()->getTerminator());
    }
  }
  for (Instruction &any : instructions(region)) {
    if (isa<ReturnInst>(any) || is_sub_group_operation(any)) {
      ends.push_back(&any);
    }
  }
  BasicBlock &entry = region.getEntryBlock();
  for (Instruction &any : make_early_inc_range(entry)) {
    if (isa<AllocaInst>(any) && &any != &entry.front()) {
      any.moveBefore(&entry.front());
    }
  }
  headers.push_back(&entry);
  SmallPtrSet<BasicBlock *, 16> stops(headers.begin(), headers.end());
  for (BasicBlock *header : headers) {
    header->splitBasicBlock(header->getFirstNonPHIOrDbgOrAlloca()->getIterator());
  }
  for (Instruction *end : ends) {
    BasicBlock *own = end->getParent()->splitBasicBlock(end);
    if (!end->isTerminator()) {
      own->splitBasicBlock(end->getNextNode());
    }
    stops.insert(own);
  }
  return stops;
}

Stretch stretch_from(BasicBlock *first, const SmallPtrSetImpl<BasicBlock *> &stops,
                     const DominatorTree &dominators) {
  Stretch stretch;
  for (BasicBlock *block : ReversePostOrderTraversal<Function *>(first->getParent())) {
    const auto is_within = [&](BasicBlock *before) {
      return stretch.contains(before) || dominators.dominates(block, before);
    };
    if (!stops.contains(block) && (block == first || all_of(predecessors(block), is_within))) {
      stretch.insert(block);
    }
  }
  return stretch;
}

} // namespace

SmallVector<Function *> outline_waits(Function &region, Compilation &compilation) {
  SmallVector<Function *> outlined;
  if (!fact::may_wait.of(region) || !runs_in_lockstep(region)) {
    return outlined;
  }
  optimize(region, Passes::Structure, compilation);
  if (waits_of_single_items(region).empty()) {
    return outlined;
  }
  const SmallPtrSet<BasicBlock *, 16> stops = isolate_stops(region);
  for (BasicBlock *wait : waits_of_single_items(region)) {
    if (wait->getParent() != &region) {
      continue;
    }
    const DominatorTree dominators(region);
    Stretch longest;
    for (const DomTreeNode *node = dominators[wait]; node; node = node->getIDom()) {
      if (Stretch stretch = stretch_from(node->getBlock(), stops, dominators);
          stretch.contains(wait)) {
        longest = std::move(stretch);
      }
    }
    outlined.push_back(outline_for_single_lanes(longest.getArrayRef()));
    if (!outlined.back()) {
      fail_build("the kernel '", kernel_name(region),
                 "' uses sub-groups, and has a loop that waits but cannot run apart from them");
    }
  }
  return outlined;
}

} // namespace cpudev::compiler
