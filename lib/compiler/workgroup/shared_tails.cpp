#include "workgroup/shared_tails.hpp"

#include "analysis/shapes.hpp"
#include "ir/facts.hpp"
#include "ir/intrinsics.hpp"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

namespace cpudev::compiler {
using namespace llvm;

namespace {

/// A further region takes about as long to build as ten copies of a short block.
constexpr size_t most_regions_in_a_block = 4;
/// In instructions. Next to this much work, a further loop over the items costs little time.
constexpr size_t longest_copied_stretch = 300;

class TailSplitter {
public:
  TailSplitter(Function &item, const Barriers &barriers) : item_(item), starts_(barriers) {
    const auto count_from = [&](BasicBlock *start) {
      for_each(region_blocks(start, barriers), [&](BasicBlock *block) { ++copies_[block]; });
    };
    count_from(&item.getEntryBlock());
    for_each(barriers, [&](BasicBlock *barrier) { count_from(barrier->getSingleSuccessor()); });
  }

  SmallVector<BasicBlock *> choose_blocks() {
    SmallVector<BasicBlock *> chosen;
    for (BasicBlock *block : ReversePostOrderTraversal<Function *>(&item_)) {
      if (!merges_regions(*block)) {
        continue;
      }
      const SmallVector<BasicBlock *> sources = starts_that_reach(*block);
      const size_t further = sources.size() - 1;
      const bool is_worthwhile = (further >= most_regions_in_a_block && !succ_empty(block)) ||
                                 further * stretch_from(*block) > longest_copied_stretch;
      if (is_worthwhile && has_all_items(block) &&
          all_of(sources, [this](BasicBlock *source) { return has_all_items(source); })) {
        chosen.push_back(block);
        starts_.insert(block);
      }
    }
    return chosen;
  }

private:
  bool merges_regions(BasicBlock &block) const {
    return !block.isEntryBlock() && all_of(predecessors(&block), [&](BasicBlock *before) {
      return copies_.lookup(before) < copies_.lookup(&block);
    }) && block.hasNPredecessorsOrMore(2);
  }

  SmallVector<BasicBlock *> starts_that_reach(BasicBlock &block) const {
    SmallSetVector<BasicBlock *, 16> seen(pred_begin(&block), pred_end(&block));
    SmallVector<BasicBlock *> found;
    for (size_t index = 0; index < seen.size(); ++index) {
      if (BasicBlock *earlier = seen[index]; starts_.contains(earlier) || earlier->isEntryBlock()) {
        found.push_back(earlier);
      } else {
        seen.insert(pred_begin(earlier), pred_end(earlier));
      }
    }
    return found;
  }

  /// The instructions from `start` up to the barriers, and to where more regions join in.
  size_t stretch_from(BasicBlock &start) const {
    SmallSetVector<BasicBlock *, 16> seen;
    seen.insert(&start);
    size_t length = 0;
    for (size_t index = 0; index < seen.size(); ++index) {
      BasicBlock *block = seen[index];
      if (!starts_.contains(block) && copies_.lookup(block) == copies_.lookup(&start)) {
        length += std::distance(block->getFirstNonPHIIt(), block->end());
        seen.insert(succ_begin(block), succ_end(block));
      }
    }
    return length;
  }

  bool has_all_items(const BasicBlock *block) {
    if (!in_group_) {
      in_group_.emplace(item_, ComparedItems::group());
    }
    return in_group_->flow().block_node(block).has_all_lanes;
  }

  Function &item_;
  /// The barriers, and the blocks that are to get one.
  Barriers starts_;
  /// The regions that each block would be in without further barriers.
  DenseMap<const BasicBlock *, unsigned> copies_;
  std::optional<Shapes> in_group_;
};

} // namespace

SmallSetVector<BasicBlock *, 16> region_blocks(BasicBlock *start, const Barriers &barriers) {
  SmallSetVector<BasicBlock *, 16> blocks;
  blocks.insert(start);
  for (size_t index = 0; index < blocks.size(); ++index) {
    if (BasicBlock *block = blocks[index]; !barriers.contains(block)) {
      blocks.insert(succ_begin(block), succ_end(block));
    }
  }
  return blocks;
}

BasicBlock *isolate_barrier(Instruction &barrier) {
  BasicBlock *own = SplitBlock(barrier.getParent(), &barrier);
  SplitBlock(own, barrier.getNextNode());
  return own;
}

void split_shared_tails(Function &item, Barriers &barriers) {
  if (fact::may_wait.of(item)) {
    return;
  }
  const SmallVector<BasicBlock *> chosen = TailSplitter(item, barriers).choose_blocks();
  for (BasicBlock *block : chosen) {
    IRBuilder<> builder(block->getFirstNonPHI());
    barriers.insert(isolate_barrier(*builder.CreateCall(
        declare_intrinsic(*item.getParent(), ItemIntrinsic::Barrier), builder.getInt32(0))));
  }
}

} // namespace cpudev::compiler
