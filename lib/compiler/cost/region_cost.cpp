#include "cost/region_cost.hpp"

#include "analysis/private_memory.hpp"
#include "analysis/rare_blocks.hpp"
#include "cost/own_vectors.hpp"
#include "ir/address_space.hpp"
#include "ir/item.hpp"
#include "ir/subroutine.hpp"
#include "ir/types.hpp"
#include "vectorize/buffer_rows.hpp"
#include "vectorize/choose_gather_or_block.hpp"
#include "vectorize/operations.hpp"
#include "vectorize/retry_loops.hpp"
#include "vectorize/row_copies.hpp"
#include "vectorize/short_arrays.hpp"

#include <llvm/ADT/MapVector.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IntrinsicInst.h>

namespace cpudev::compiler {
using namespace llvm;

namespace {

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

/// The instructions that a call runs in the vector form of a subroutine.
double work_in_callee(const Instruction &instruction, const Shapes &shapes) {
  const Function *callee = vectorizable_callee(instruction);
  return callee && !shapes.of(&instruction).is_uniform()
             ? static_cast<double>(fact::work.of(*callee))
             : 0;
}

/// The words of the OpenCL vector that the instruction works on, or zero. Loads and conversions
/// mostly stand outside loops, and must not narrow those.
double own_vector_words(const Instruction &instruction, const Shapes &shapes,
                        const VectorUnit &unit) {
  const bool counts = isa<BinaryOperator, IntrinsicInst>(instruction) ||
                      (isa<LoadInst, CastInst>(instruction) && shapes.flow().loops().empty());
  if (!counts || !instruction.getType()->isVectorTy()) {
    return 0;
  }
  // Small integers are divided as floats.
  return std::max<double>(words_of(instruction, shapes, unit),
                          instruction.isIntDivRem() ? element_count(instruction.getType()) : 0);
}

bool is_block_load(const Instruction &instruction, const Shapes &shapes) {
  const auto *load = dyn_cast<LoadInst>(&instruction);
  return load && load->getPointerAddressSpace() == space::global_memory &&
         classify_access(*load, shapes) == Access::Consecutive;
}

/// Finds the most words that are live at once. Those that the loop carries must stay in registers.
/// The rest count for half: the scheduler can stagger them, or they can be operands in memory.
void find_live_words(ArrayRef<const BasicBlock *> blocks, const Loop *loop, const Shapes &shapes,
                     const VectorUnit &unit, RegionCost &cost) {
  SmallPtrSet<const Value *, 32> live;
  double words = 0;
  double invariant_words = 0;
  const auto add = [&](const Value *value) {
    const double added = live.insert(value).second ? words_of(*value, shapes, unit) : 0;
    words += added;
    invariant_words += loop && loop->isLoopInvariant(value) ? added : 0;
  };
  DenseMap<const Value *, const PHINode *> replaced;
  if (loop) {
    for (const PHINode &phi : loop->getHeader()->phis()) {
      const Value *next = phi.getIncomingValueForBlock(loop->getLoopLatch());
      add(next);
      replaced[next] = &phi;
    }
  }
  const double carried = words;
  double most = words;
  for (const BasicBlock *block : reverse(blocks)) {
    for (const Instruction &instruction : reverse(*block)) {
      if (loop && words_of(instruction, shapes, unit) > 0) {
        const auto *shuffle = dyn_cast<ShuffleVectorInst>(&instruction);
        cost.needs_spare_register |=
            live.contains(replaced.lookup(&instruction)) || (shuffle && !shuffle->isZeroEltSplat());
      }
      words -= live.erase(&instruction) ? words_of(instruction, shapes, unit) : 0;
      const auto *phi = dyn_cast<PHINode>(&instruction);
      if (!phi) {
        for_each(instruction.operand_values(), add);
      } else if (!loop || block != loop->getHeader()) {
        for (const auto [value, before] : zip(phi->incoming_values(), phi->blocks())) {
          if (!is_rare(*before, shapes.flow().dominators())) {
            add(value);
          }
        }
      }
      most = std::max(most, words);
      cost.changing_words = std::max(cost.changing_words, words - invariant_words);
    }
  }
  cost.live_words = carried + (most - carried) / 2;
}

/// The values that are computed from an id on axis 1, other than through memory.
DenseSet<const Value *> values_of_row_id(const Function &region) {
  SmallVector<const Value *> pending{region.getArg(field::global_id + 1),
                                     region.getArg(field::narrow_global_id + 1)};
  DenseSet<const Value *> found;
  while (!pending.empty()) {
    for (const User *user : pending.pop_back_val()->users()) {
      if (!isa<LoadInst>(user) && found.insert(user).second) {
        pending.push_back(user);
      }
    }
  }
  return found;
}

bool rows_share_lines(const Shapes &shapes) {
  const Flow &flow = shapes.flow();
  const DenseSet<const Value *> of_row = values_of_row_id(*flow.root().block->getParent());
  return !of_row.empty() && any_of(flow.blocks(), [&](const BasicBlock *block) {
    return any_of(*block, [&](const Instruction &access) {
      const Value *address = getLoadStorePointerOperand(&access);
      if (!address || address->getType()->getPointerAddressSpace() != space::global_memory) {
        return false;
      }
      const Access kind = classify_access(access, shapes);
      return of_row.contains(address) ? kind == Access::Scattered
                                      : kind != Access::Uniform && flow.loops().getLoopFor(block);
    });
  });
}

/// Whether it depends on what each lane reads for itself, other than a value kept across a barrier.
bool comes_from_data(const Value &value, const Shapes &shapes) {
  SmallVector<const Value *> pending{&value};
  SmallPtrSet<const Value *, 16> seen;
  while (!pending.empty()) {
    const auto *step = dyn_cast<Instruction>(pending.pop_back_val());
    if (!step || shapes.of(step).is_strided() || !seen.insert(step).second) {
      continue;
    }
    // A stack's depth, say, comes from data by the branches that push.
    if (const BasicBlock *block = step->getParent();
        isa<PHINode>(step) && shapes.flow().is_in_divergent_loop(block) &&
        !shapes.flow().loops().isLoopHeader(block) &&
        shapes.flow().block_node(block).divergent_join) {
      return true;
    }
    if (!step->mayReadFromMemory()) {
      append_range(pending, step->operand_values());
      continue;
    }
    const auto *load = dyn_cast<LoadInst>(step);
    if (!load || !(shapes.of(load->getPointerOperand()).is_uniform() || reads_item_memory(*load))) {
      return true;
    }
  }
  return false;
}

LoopCost describe_loop(const Loop &loop, const Shapes &shapes, const VectorUnit &unit) {
  LoopCost cost;
  cost.diverges = shapes.flow().entered_node(loop.getHeader()).diverges;
  for (const BasicBlock *block : loop.blocks()) {
    // This block runs once in a strip, and stands for the accesses that were scattered.
    if (const auto copies = count_if(*block, is_row_copy); copies != 0) {
      cost.scattered_accesses += static_cast<double>(copies);
      cost.lane_accesses += static_cast<double>(copies);
      continue;
    }
    if (loop.isLoopExiting(block)) {
      const Value *condition = cast<BranchInst>(block->getTerminator())->getCondition();
      cost.exits_on_index &= shapes.of(condition).is_strided();
      cost.exits_on_data |= comes_from_data(*condition, shapes);
    }
    for (const Instruction &instruction : *block) {
      const Value *address = getLoadStorePointerOperand(&instruction);
      cost.vector_work += words_of(instruction, shapes, unit) + work_in_callee(instruction, shapes);
      cost.has_varying_access |= address && !shapes.of(address).is_uniform();
      if (address && is_scattered(instruction, shapes, unit)) {
        cost.scattered_accesses +=
            address->getType()->getPointerAddressSpace() == space::global_memory ? 1 : 0;
        cost.lane_accesses += isa<StoreInst>(instruction) ? 3 : 1;
      }
    }
  }
  for (const PHINode &phi : loop.getHeader()->phis()) {
    if (!shapes.of(&phi).is_strided()) {
      cost.carried_bits = std::max(cost.carried_bits, phi.getType()->getScalarSizeInBits());
    }
  }
  return cost;
}

} // namespace

bool is_scattered(const Instruction &instruction, const Shapes &shapes, const VectorUnit &unit) {
  if (shapes.of(&instruction).is_exact()) {
    return false;
  }
  if (isa<LoadInst, StoreInst>(instruction)) {
    return accesses_each_lane(classify_access(instruction, shapes)) &&
           short_array_length(instruction, shapes, unit) == 0;
  }
  if (const auto *call = dyn_cast<CallInst>(&instruction)) {
    return !isAssumeLikeIntrinsic(call) && !vectorizable_callee(*call) &&
           !has_vector_form(*call, shapes, unit);
  }
  const auto *atomic = dyn_cast<AtomicRMWInst>(&instruction);
  return atomic ? !shapes.of(atomic->getPointerOperand()).is_uniform()
                : isa<AtomicCmpXchgInst>(instruction);
}

RegionCost estimate_cost(const Shapes &shapes, const VectorUnit &unit) {
  const Flow &flow = shapes.flow();
  RegionCost cost;
  MapVector<const Loop *, double> work_by_loop;
  for (const BasicBlock *block : flow.blocks()) {
    const double weight = block_weight(flow, *block) * share_of_iterations(*block);
    double &loop_work = work_by_loop[flow.loops().getLoopFor(block)];
    for (const Instruction &instruction : *block) {
      const double words =
          words_of(instruction, shapes, unit) + work_in_callee(instruction, shapes);
      const bool scattered = is_scattered(instruction, shapes, unit);
      cost.vector_work += scattered ? words + unit.native_lanes() : words;
      cost.widest_vector_words =
          std::max(cost.widest_vector_words, own_vector_words(instruction, shapes, unit));
      cost.scattered_retries += is_scattered_retry(instruction, shapes) ? 1 : 0;
      cost.block_loads += is_block_load(instruction, shapes) ? 1 : 0;
      cost.scattered_work += scattered ? weight : 0;
      loop_work += (scattered ? words + 1 : words) * weight;
    }
  }
  const Loop *busiest = max_element(work_by_loop, less_second())->first;
  const auto blocks = to_vector_of<const BasicBlock *>(
      make_filter_range(flow.blocks(), [&](const BasicBlock *block) {
        return (!busiest || busiest->contains(block)) && none_of(*block, is_row_copy) &&
               !is_rare(*block, flow.dominators());
      }));
  find_live_words(blocks, busiest, shapes, unit, cost);
  cost.usual_vector_words = usual_vector_words(shapes);
  if (cost.usual_vector_words > 1) {
    cost.items_to_hide_latency = items_to_hide_latency(blocks, busiest != nullptr, shapes, unit);
  }
  cost.rows_share_lines = rows_share_lines(shapes);
  if (busiest) {
    cost.loop = describe_loop(*busiest, shapes, unit);
  }
  return cost;
}

} // namespace cpudev::compiler
