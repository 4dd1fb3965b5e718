#include "vectorize/unroll_row_loops.hpp"

#include "analysis/address_decomposition.hpp"
#include "analysis/aliasing.hpp"
#include "ir/address_space.hpp"
#include "transforms/optimize.hpp"
#include "vectorize/choose_gather_or_block.hpp"
#include "vectorize/join_accesses.hpp"

#include <llvm/IR/PatternMatch.h>
#include <llvm/Transforms/Utils/LoopUtils.h>

namespace cpudev::compiler {
using namespace llvm;

namespace {

constexpr uint64_t most_unrolled_instructions = 240;

bool counts_up(Value *value, const Loop &loop) {
  using namespace PatternMatch;
  const auto *counter = dyn_cast<PHINode>(value);
  return counter && counter->getParent() == loop.getHeader() &&
         match(counter->getIncomingValueForBlock(loop.getLoopLatch()),
               m_Add(m_Specific(counter), m_One()));
}

/// Whether each iteration reads the element after the previous one's.
bool is_stream(LoadInst &load, const Loop &loop) {
  const auto decomposed = decompose_address(load);
  if (!decomposed || load.getType()->isVectorTy() ||
      !loop.isLoopInvariant(decomposed->first.root)) {
    return false;
  }
  std::vector<AddressTerm> variant = decomposed->first.terms;
  std::erase_if(variant, [&](const AddressTerm &term) { return loop.isLoopInvariant(term.value); });
  return variant.size() == 1 && counts_up(variant[0].value, loop) &&
         variant[0].scale * 8 == load.getType()->getScalarSizeInBits();
}

/// Loads are joined within one block, and seldom past a store to a buffer.
bool could_join_iterations(const Loop &loop) {
  return loop.getNumBlocks() == 1 && none_of(*loop.getHeader(), [](Instruction &instruction) {
           const auto *store = dyn_cast<StoreInst>(&instruction);
           return store ? may_point_to(store->getPointerOperand(), space::global_memory)
                        : instruction.mayWriteToMemory();
         });
}

SmallVector<LoadInst *> find_streams(Function &function) {
  const DominatorTree dominators(function);
  const LoopInfo loops(dominators);
  SmallVector<LoadInst *> streams;
  for (const Loop *loop : loops.getLoopsInPreorder()) {
    if (!could_join_iterations(*loop)) {
      continue;
    }
    for (Instruction &instruction : *loop->getHeader()) {
      auto *load = dyn_cast<LoadInst>(&instruction);
      if (load && load->getPointerAddressSpace() == space::global_memory &&
          is_stream(*load, *loop)) {
        streams.push_back(load);
      }
    }
  }
  return streams;
}

bool ask_for_unrolling(LoadInst &stream, const Shapes &shapes) {
  const BasicBlock *body = stream.getParent();
  const uint64_t iterations = bit_floor(
      std::min<uint64_t>(8 * longest_scattered_run / stream.getType()->getScalarSizeInBits(),
                         most_unrolled_instructions / body->size()));
  if (iterations < 2 || shapes.flow().entered_node(body).diverges ||
      classify_access(stream, shapes) != Access::Scattered) {
    return false;
  }
  addStringMetadataToLoop(shapes.flow().loops().getLoopFor(body), "llvm.loop.unroll.count",
                          iterations);
  return true;
}

} // namespace

void unroll_row_loops(Function &function, ComparedItems items, Compilation &compilation) {
  const SmallVector<LoadInst *> streams = find_streams(function);
  if (streams.empty()) {
    return;
  }
  const Shapes shapes(function, items);
  if (count_if(streams, [&](LoadInst *stream) { return ask_for_unrolling(*stream, shapes); }) !=
      0) {
    optimize(function, Passes::Unroll, compilation);
    optimize(function, Passes::Structure, compilation);
  }
}

} // namespace cpudev::compiler
