#include "census.hpp"

#include "address_space.hpp"
#include "memory_access.hpp"
#include "operations.hpp"

#include <llvm/ADT/MapVector.h>
#include <llvm/Analysis/ValueTracking.h>

#include <cmath>

namespace cpudev::cc {
using namespace llvm;

namespace {

constexpr double assumed_turns = 16;

/// The vector registers that `value` takes, at one for each 32 bits of an item.
double words_of(const Value &value, const Shapes &shapes, const VectorUnit &unit) {
  Type *type = value.getType();
  if (!isa<Instruction>(value) || shapes.of(&value).is_strided() || !type->isSingleValueType() ||
      type->isPointerTy()) {
    return 0;
  }
  if (type->isIntOrIntVectorTy(1)) {
    return unit.has_mask_registers() ? 0 : element_count(type);
  }
  return std::max(1.0, static_cast<double>(type->getPrimitiveSizeInBits()) / 32);
}

bool is_scattered(const Instruction &instruction, const Shapes &shapes, const VectorUnit &unit) {
  if (shapes.of(&instruction).is_exact()) {
    return false;
  }
  if (isa<LoadInst, StoreInst>(instruction)) {
    return classify_access(instruction, shapes) >= Access::Scattered;
  }
  if (const auto *call = dyn_cast<CallInst>(&instruction)) {
    return !isAssumeLikeIntrinsic(call) && !has_vector_form(*call, shapes, unit);
  }
  const auto *atomic = dyn_cast<AtomicRMWInst>(&instruction);
  return atomic ? !shapes.of(atomic->getPointerOperand()).is_uniform()
                : isa<AtomicCmpXchgInst>(instruction);
}

/// Values that go round the loop must stay in registers. Those from before it can be operands in
/// memory, and the scheduler can stagger temporaries, so these count for half.
double live_words_in(ArrayRef<const BasicBlock *> blocks, const Loop *loop, const Shapes &shapes,
                     const VectorUnit &unit) {
  double carried = 0;
  double live = 0;
  double most = 0;
  SmallPtrSet<const Value *, 32> seen;
  const auto is_carried = [&](const Value *value) {
    return loop && isa<PHINode>(value) && cast<PHINode>(value)->getParent() == loop->getHeader();
  };
  for (const BasicBlock *block : reverse(blocks)) {
    for (const Instruction &instruction : reverse(*block)) {
      if (is_carried(&instruction)) {
        carried += words_of(instruction, shapes, unit);
        continue;
      }
      if (seen.erase(&instruction)) {
        live -= words_of(instruction, shapes, unit);
      }
      for (const Value *operand : instruction.operand_values()) {
        if (!is_carried(operand) && seen.insert(operand).second) {
          live += words_of(*operand, shapes, unit);
        }
      }
      most = std::max(most, live);
    }
  }
  return carried + most / 2;
}

} // namespace

double block_weight(const Flow &flow, const BasicBlock &block) {
  return std::pow(assumed_turns, flow.loops().getLoopDepth(&block));
}

Census take_census(const Shapes &shapes, const VectorUnit &unit) {
  const Flow &flow = shapes.flow();
  Census census;
  MapVector<const Loop *, double> work_by_loop;
  for (const BasicBlock *block : flow.blocks()) {
    const Loop *loop = flow.loops().getLoopFor(block);
    const double weight = block_weight(flow, *block);
    for (Instruction &instruction : const_cast<BasicBlock &>(*block)) {
      const double words = words_of(instruction, shapes, unit);
      census.vector_work += words;
      work_by_loop[loop] += words * weight;
      if (is_scattered(instruction, shapes, unit)) {
        census.scattered_work += weight;
        const Value *address = getLoadStorePointerOperand(&instruction);
        census.scattered_in_loop |=
            loop && address && address->getType()->getPointerAddressSpace() == space::global_memory;
      }
    }
  }
  const Loop *busiest = max_element(work_by_loop, less_second())->first;
  const auto blocks = to_vector_of<const BasicBlock *>(
      make_filter_range(flow.blocks(), [&](const BasicBlock *block) {
        return !busiest || busiest->contains(block);
      }));
  census.live_words = live_words_in(blocks, busiest, shapes, unit);
  census.diverges = busiest && flow.entered_node(busiest->getHeader()).diverges;
  census.has_loop = busiest != nullptr;
  if (busiest) {
    SmallVector<BasicBlock *> exiting;
    busiest->getExitingBlocks(exiting);
    census.exits_are_even = all_of(exiting, [&](const BasicBlock *block) {
      return shapes.of(cast<BranchInst>(block->getTerminator())->getCondition()).is_strided();
    });
    for (const PHINode &phi : busiest->getHeader()->phis()) {
      if (!shapes.of(&phi).is_strided()) {
        census.keeps_vectors |= phi.getType()->isVectorTy();
        census.carried_bits = std::max(census.carried_bits, phi.getType()->getScalarSizeInBits());
      }
    }
  }
  return census;
}

} // namespace cpudev::cc
