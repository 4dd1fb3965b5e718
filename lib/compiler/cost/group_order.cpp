#include "cost/group_order.hpp"

#include "analysis/loop_counts.hpp"
#include "ir/address_space.hpp"
#include "ir/item.hpp"

#include <llvm/Analysis/ScalarEvolutionExpressions.h>
#include <llvm/IR/InstIterator.h>

namespace cpudev::compiler {
using namespace llvm;

namespace {

constexpr uint64_t farthest_group_step = 4096;

/// The ids of the first work-item of the group that is number `group` on `axis`.
ValueToSCEVMapTy ids_of_group(Function &item, unsigned axis, uint64_t group,
                              ScalarEvolution &evolution) {
  ValueToSCEVMapTy ids;
  const auto set = [&](unsigned index, uint64_t value) {
    ids[item.getArg(index)] = evolution.getConstant(item.getArg(index)->getType(), value);
  };
  for (unsigned index = 0; index < field::local_size; ++index) {
    set(index, 0);
  }
  set(field::group_id + axis, group);
  set(field::global_id + axis, group * required_size(item, axis));
  set(field::narrow_global_id + axis, group * required_size(item, axis));
  return ids;
}

uint64_t sum_of_group_steps(Function &item, unsigned axis, ScalarEvolution &evolution) {
  ValueToSCEVMapTy first = ids_of_group(item, axis, 0, evolution);
  ValueToSCEVMapTy second = ids_of_group(item, axis, 1, evolution);
  uint64_t sum = 0;
  for (Instruction &access : instructions(item)) {
    Value *pointer = getLoadStorePointerOperand(&access);
    if (!pointer || pointer->getType()->getPointerAddressSpace() != space::global_memory) {
      continue;
    }
    const SCEV *address = evolution.getSCEV(pointer);
    const auto *step = dyn_cast<SCEVConstant>(
        evolution.getMinusSCEV(SCEVParameterRewriter::rewrite(address, evolution, second),
                               SCEVParameterRewriter::rewrite(address, evolution, first)));
    sum += step ? step->getAPInt().abs().getLimitedValue(farthest_group_step) : farthest_group_step;
  }
  return sum;
}

} // namespace

bool prefers_launch_order(Function &transposed, const target::LaunchShape &shape) {
  // The first axis with several groups, in each order, as the function numbers them.
  std::optional<unsigned> own;
  std::optional<unsigned> launch;
  for (unsigned axis = axes; axis-- > 0;) {
    own = shape.length[launch_axis(transposed, axis)] > 1 ? axis : own;
    launch = shape.length[axis] > 1 ? launch_axis(transposed, axis) : launch;
  }
  if (!own || !launch || own == launch) {
    return false;
  }
  const DominatorTree dominators(transposed);
  const LoopInfo loops(dominators);
  LoopCounts counts(transposed, dominators, loops);
  return sum_of_group_steps(transposed, *launch, counts.evolution()) <
         sum_of_group_steps(transposed, *own, counts.evolution());
}

} // namespace cpudev::compiler
