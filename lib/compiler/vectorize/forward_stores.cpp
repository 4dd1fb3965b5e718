#include "vectorize/forward_stores.hpp"

#include "analysis/aliasing.hpp"
#include "analysis/walks.hpp"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/Transforms/Utils/ScalarEvolutionExpander.h>

namespace cpudev::compiler {
using namespace llvm;

namespace {

constexpr size_t most_accesses_to_forward = 32;

struct PlainAccesses {
  SmallVector<LoadInst *> loads;
  SmallVector<StoreInst *> stores;
};

/// None if the loop touches memory in any other way.
PlainAccesses find_plain_accesses(const Loop &loop) {
  PlainAccesses found;
  for (BasicBlock *block : loop.blocks()) {
    for (Instruction &access : *block) {
      if (auto *load = dyn_cast<LoadInst>(&access); load && load->isSimple()) {
        found.loads.push_back(load);
      } else if (auto *store = dyn_cast<StoreInst>(&access); store && store->isSimple()) {
        found.stores.push_back(store);
      } else if (access.mayReadOrWriteMemory() && !isAssumeLikeIntrinsic(&access)) {
        return {};
      }
    }
  }
  return found.loads.size() + found.stores.size() <= most_accesses_to_forward ? found
                                                                              : PlainAccesses{};
}

/// The load's first address, if each iteration stores what the next one loads.
const SCEV *recurrence_start(LoadInst &load, StoreInst &store, const Loop &loop,
                             ScalarEvolution &evolution) {
  const std::optional<Walk> from = find_walk(*load.getPointerOperand(), loop, evolution);
  if (!from || from->index || load.getType() != getLoadStoreType(&store) ||
      load.getDataLayout().getTypeStoreSize(load.getType()) >
          static_cast<uint64_t>(std::abs(from->step))) {
    return nullptr;
  }
  const std::optional<Walk> to = find_walk(*store.getPointerOperand(), loop, evolution);
  return to && distance_between(*from, *to, evolution) == from->step ? from->base : nullptr;
}

} // namespace

void forward_stores(Loop &loop, ScalarEvolution &evolution, const DominatorTree &dominators) {
  const PlainAccesses accesses = find_plain_accesses(loop);
  const auto always_runs = [&](const Instruction *access) {
    return dominators.dominates(access->getParent(), loop.getLoopLatch());
  };
  for (LoadInst *load : make_filter_range(accesses.loads, always_runs)) {
    const auto writers = to_vector(make_filter_range(accesses.stores, [&](const StoreInst *store) {
      return may_alias(store->getPointerOperand(), load->getPointerOperand());
    }));
    if (writers.size() != 1 || !always_runs(writers[0])) {
      continue;
    }
    Instruction *before = loop.getLoopPreheader()->getTerminator();
    SCEVExpander expander(evolution, load->getDataLayout(), "first");
    const SCEV *start = recurrence_start(*load, *writers[0], loop, evolution);
    if (!start || !expander.isSafeToExpandAt(start, before)) {
      continue;
    }
    Value *address = expander.expandCodeFor(start, nullptr, before);
    PHINode *last = PHINode::Create(load->getType(), 2, "last", loop.getHeader()->begin());
    last->addIncoming(
        IRBuilder<>(before).CreateAlignedLoad(load->getType(), address, load->getAlign()),
        before->getParent());
    last->addIncoming(writers[0]->getValueOperand(), loop.getLoopLatch());
    evolution.forgetValue(load);
    load->replaceAllUsesWith(last);
    load->eraseFromParent();
  }
}

} // namespace cpudev::compiler
