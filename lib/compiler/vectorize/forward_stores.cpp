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
/// Each iteration of delay takes a register.
constexpr int64_t longest_delay = 4;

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

struct Recurrence {
  Walk loaded;
  /// The iterations from a store to the load of its value.
  int64_t delay;
};

std::optional<Recurrence> find_recurrence(LoadInst &load, StoreInst &store, const Loop &loop,
                                          ScalarEvolution &evolution) {
  const std::optional<Walk> from = find_walk(*load.getPointerOperand(), loop, evolution);
  if (!from || from->index || load.getType() != getLoadStoreType(&store) ||
      load.getDataLayout().getTypeStoreSize(load.getType()) >
          static_cast<uint64_t>(std::abs(from->step))) {
    return std::nullopt;
  }
  const std::optional<Walk> to = find_walk(*store.getPointerOperand(), loop, evolution);
  const int64_t ahead = to ? distance_between(*from, *to, evolution).value_or(0) : 0;
  const int64_t delay = ahead / from->step;
  if (ahead % from->step != 0 || delay < 1 || delay > longest_delay) {
    return std::nullopt;
  }
  return Recurrence{*from, delay};
}

/// What `stored` was so many iterations before. `start` is the first address that `load` reads.
Value *delayed(Value *stored, const Recurrence &recurrence, const LoadInst &load, Value *start,
               const Loop &loop) {
  IRBuilder<> builder(loop.getLoopPreheader()->getTerminator());
  for (int64_t iteration = recurrence.delay - 1; iteration >= 0; --iteration) {
    const int64_t offset = iteration * recurrence.loaded.step;
    Value *first = builder.CreateAlignedLoad(load.getType(),
                                             builder.CreatePtrAdd(start, builder.getInt64(offset)),
                                             commonAlignment(load.getAlign(), offset));
    PHINode *earlier = PHINode::Create(load.getType(), 2, "earlier", loop.getHeader()->begin());
    earlier->addIncoming(first, loop.getLoopPreheader());
    earlier->addIncoming(stored, loop.getLoopLatch());
    stored = earlier;
  }
  return stored;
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
    const auto recurrence = find_recurrence(*load, *writers[0], loop, evolution);
    if (!recurrence || !expander.isSafeToExpandAt(recurrence->loaded.base, before)) {
      continue;
    }
    Value *start = expander.expandCodeFor(recurrence->loaded.base, nullptr, before);
    Value *value = delayed(writers[0]->getValueOperand(), *recurrence, *load, start, loop);
    evolution.forgetValue(load);
    load->replaceAllUsesWith(value);
    load->eraseFromParent();
  }
}

} // namespace cpudev::compiler
