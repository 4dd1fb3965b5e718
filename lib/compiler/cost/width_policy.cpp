#include "cost/width_policy.hpp"

#include "analysis/memory_order.hpp"
#include "analysis/private_memory.hpp"
#include "analysis/rare_blocks.hpp"
#include "analysis/unit_loops.hpp"
#include "analysis/vector_layout.hpp"
#include "analysis/vectorizable.hpp"
#include "common/failure.hpp"
#include "cost/period.hpp"
#include "cost/region_cost.hpp"
#include "ir/source_name.hpp"
#include "ir/sub_group.hpp"
#include "transforms/optimize.hpp"
#include "vectorize/analysis_copy.hpp"
#include "vectorize/choose_gather_or_block.hpp"
#include "vectorize/row_copies.hpp"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/Transforms/Utils/Cloning.h>

#include <numbers>

namespace cpudev::compiler {
using namespace llvm;

namespace {

/// A mask must fit an integer register.
constexpr unsigned most_lanes = 64;
/// For all lanes' private arrays together: what the stack can spare, and what stays in the caches.
constexpr uint64_t most_private_bytes = 1 << 20;
constexpr uint64_t most_cached_private_bytes = 16 << 10;
/// Vector instructions in a wide form. More strain the instruction cache and the compile time.
constexpr double most_wide_work = 1200;
constexpr double most_short_work = 48;
/// For each work-item.
constexpr double most_short_cycles = 1.6;
/// Past this many streams, memory delivers more when each advances by a few registers at a time.
constexpr unsigned most_streams_in_long_steps = 8;
constexpr double short_step_registers = 4;
/// In vector instructions, beyond what the same load costs as scalar code.
constexpr double gather_cost = 6;
/// The vector instructions that checking its bounds adds, which are no reason to vectorize.
constexpr double guard_cost = 10;
/// What a compare-exchange loop takes in one lane, beyond what it takes as scalar code.
constexpr double first_retry_cycles = 3;
constexpr double further_retry_cycles = 25;
/// The estimates of cycles are rough, so scalar code must win by this much.
constexpr double scalar_margin = 1.2;
/// Scalar code on types such as float4 already uses vector instructions, and is quicker to build.
constexpr double own_vectors_margin = 0.8;
/// Without a loop, a value that spills is stored and loaded only once, so it counts for less.
constexpr double passing_value_weight = 0.25;
constexpr double shuffle_cycles = 0.5;
/// A longer region gets one vector form, which halves its compile time.
constexpr unsigned most_instructions_to_build_twice = 400;
/// In a longer region, a few steps of a loop are too small a part to deserve a form of their own.
constexpr unsigned most_instructions_for_short_loops = 100;

/// As in retrying a compare-exchange: lanes would idle, and each would do its own access anyway.
bool diverges_and_observes(const Flow &flow) {
  const auto observes_by_lane = [](const Instruction &instruction) {
    const auto *update = dyn_cast<AtomicRMWInst>(&instruction);
    return observes_others(instruction) && instruction.isAtomic() &&
           !(update && update->getOperation() == AtomicRMWInst::Add);
  };
  return any_of(flow.blocks(), [&](const BasicBlock *block) {
    return flow.is_in_divergent_loop(block) && any_of(*block, observes_by_lane);
  });
}

/// Several registers' worth of items make independent chains, which hide an instruction's latency.
double registers_wanted(const RegionCost &cost, const Cycles &cycles, const VectorUnit &unit) {
  if (!cost.loop) {
    // Short code spreads the cost of its loop and checks; long code needs registers for constants.
    // That gain is small, and a spill would undo it.
    const bool is_short =
        cost.vector_work < most_short_work && cycles.per_item(cycles.lanes) < most_short_cycles;
    return is_short && 4 * cost.changing_words <= unit.registers() ? 4 : 2;
  }
  if (cost.loop->scattered_accesses > 0) {
    return 2;
  }
  if (!cost.loop->diverges) {
    return enough_chains;
  }
  // The more lanes, the longer most of them wait for the slowest.
  return cost.loop->exits_on_index
             ? 4
             : std::max(2.0 * 32 / cost.loop->carried_bits, 16.0 / unit.native_lanes());
}

/// One if the items had better run one by one.
unsigned lanes_for(const RegionCost &cost, const Cycles &cycles, const VectorUnit &unit) {
  const double fitting =
      (unit.registers() - (cost.needs_spare_register ? 1 : 0)) / std::max(cost.live_words, 0.5);
  const double items_in_register = unit.native_lanes() / cost.usual_vector_words;
  if (items_in_register <= 2 && cost.loop && cost.loop->diverges && !cost.loop->exits_on_index) {
    return 1;
  }
  const double held_words = cost.changing_words * (cost.loop ? 1 : passing_value_weight);
  // The factor rounds to the nearest power of two. One short-lived value may spill.
  const double useful_items = std::min(cost.items_to_hide_latency * std::numbers::sqrt2,
                                       unit.registers() * unit.native_lanes() /
                                           std::max(held_words - cost.usual_vector_words, 1.0));
  if (items_in_register <= 1) {
    // More items save no instructions.
    const double items = std::min(useful_items, enough_chains * items_in_register);
    return bit_floor(static_cast<unsigned>(std::max(items, 1.0)));
  }
  const double fewest_registers =
      std::clamp(useful_items / unit.native_lanes(), 1 / cost.usual_vector_words, 1.0);
  double registers = std::min(
      {registers_wanted(cost, cycles, unit), fitting, most_wide_work / (cost.vector_work + 1)});
  const bool has_many_streams = !cost.loop && cost.block_loads > most_streams_in_long_steps;
  const double registers_for_a_value = has_many_streams ? short_step_registers : enough_chains;
  // With values of many words, such as float16, less than a register of items is plenty.
  registers = std::min(std::max(registers, fewest_registers),
                       registers_for_a_value / cost.widest_vector_words);
  return std::clamp(bit_floor(static_cast<unsigned>(registers * unit.native_lanes())), 2U,
                    most_lanes);
}

/// As in a sparse product: lanes would idle, and every load would be a gather.
bool diverges_and_gathers(const LoopCost &loop, bool has_guards) {
  return loop.diverges && loop.exits_on_data &&
         loop.lane_accesses * (gather_cost + (has_guards ? guard_cost : 0)) >= loop.vector_work;
}

/// Lanes often update the same word, so each retry waits for the previous lane's. Scalar code
/// overlaps that wait with the work-item's other retries.
bool retries_cost_too_much(const RegionCost &cost, const Cycles &cycles) {
  return cost.scattered_retries != 0 &&
         cycles.scalar - cycles.per_item(cycles.lanes) <
             first_retry_cycles + further_retry_cycles * (cost.scattered_retries - 1);
}

/// Whether vector code without loops would lose more to its accesses than it gains elsewhere.
bool moving_outweighs(const RegionCost &cost, Cycles cycles, const Shapes &shapes,
                      const VectorUnit &unit) {
  if (cost.usual_vector_words < 3) {
    return cycles.per_item(cycles.lanes) > scalar_margin * cycles.scalar;
  }
  for (const BasicBlock *block : shapes.flow().blocks()) {
    if (is_rare(*block, shapes.flow().dominators())) {
      continue;
    }
    for (const Instruction &instruction : *block) {
      cycles.vector += shuffle_cycles * shuffles_if_whole(instruction, shapes);
    }
  }
  // The cycles count instructions, but one item of a long chain would mostly wait.
  const bool waits =
      cost.items_to_hide_latency >= 2 && cost.usual_vector_words <= unit.native_lanes();
  const double margin = waits ? scalar_margin : own_vectors_margin;
  return cycles.per_item(cycles.lanes) > margin * cycles.scalar;
}

/// The innermost loops that load or store; with `vectors`, only those that move vectors.
size_t count_memory_loops(Function &function, bool vectors) {
  const DominatorTree dominators(function);
  const LoopInfo loops(dominators);
  return count_if(loops.getLoopsInPreorder(), [&](const Loop *loop) {
    return loop->isInnermost() && any_of(loop->blocks(), [&](BasicBlock *block) {
             return any_of(*block, [&](Instruction &access) {
               return isa<LoadInst, StoreInst>(access) &&
                      (!vectors || getLoadStoreType(&access)->isVectorTy());
             });
           });
  });
}

/// An item whose loop reads consecutive elements is better vectorized along that loop.
bool own_loops_vectorize(Function &region, Compilation &compilation) {
  ValueToValueMapTy copies;
  Function *copy = CloneFunction(&region, copies);
  optimize(*copy, Passes::InnerLoops, compilation);
  const size_t wanted = count_memory_loops(region, false);
  const bool all =
      wanted > 0 && count_memory_loops(*copy, true) >= count_memory_loops(region, true) + wanted;
  copy->eraseFromParent();
  return all;
}

/// LLVM's vector loop does nothing for a few steps. If all items take equally many, and only read
/// their rows, they do better side by side. Only a specialized form is worth the time to build
/// that.
bool wants_form_for_short_loops(Function &region, const Shapes &shapes, const WidthLimits &limits,
                                const VectorUnit &unit) {
  const auto stores_in_loop = [&](const BasicBlock *block) {
    return shapes.flow().loops().getLoopFor(block) && any_of(*block, [](const Instruction &any) {
             return any.mayWriteToMemory() && !is_row_copy(any);
           });
  };
  return fact::specialized.of(region) && can_copy_rows(unit) && !limits.is_narrowed &&
         limits.likely_row >= unit.native_lanes() &&
         (limits.required_row == 0 || limits.required_row >= unit.native_lanes()) &&
         region.getInstructionCount() <= most_instructions_for_short_loops &&
         none_of(shapes.flow().blocks(), stores_in_loop) && !shared_counts(region).empty();
}

/// The plan, if the estimates say that the items had better run one by one.
std::optional<WidthPlan> scalar_plan(Function &region, const Estimated &estimated,
                                     const RegionCost &cost, const WidthLimits &limits,
                                     const VectorUnit &unit, Compilation &compilation) {
  const uint64_t row = limits.required_row;
  const Shapes &shapes = estimated.copy->shapes();
  const Cycles &cycles = estimated.cycles;
  if (diverges_and_observes(shapes.flow())) {
    return {{"its loop counts diverge and the loops read atomic or volatile data"}};
  }
  if (retries_cost_too_much(cost, cycles)) {
    return {{"its compare-exchange loops would wait for one another"}};
  }
  if (cost.loop && cost.loop->scattered_accesses > 0) {
    if (own_loops_vectorize(region, compilation)) {
      const bool has_wide_form =
          cost.usual_vector_words == 1 && wants_form_for_short_loops(region, shapes, limits, unit);
      return {{.wide_lanes = has_wide_form ? unit.native_lanes() : 0, .along_own_loop = true}};
    }
    if (diverges_and_gathers(*cost.loop, compilation.options.checks != 0)) {
      return {{"its loop counts diverge and its loads would be gathers"}};
    }
  }
  if (shapes.flow().loops().empty()
          ? moving_outweighs(cost, cycles, shapes, unit)
          : cycles.scattered > cycles.vector / 2 &&
                cycles.per_item(cycles.lanes) > scalar_margin * cycles.scalar) {
    return {{"its strided and scattered accesses would cost more than vectors save"}};
  }
  if (lanes_for(cost, cycles, unit) == 1) {
    return {{"its own vector types fill the registers"}};
  }
  if (row != 0 && row < unit.native_lanes() && cycles.per_item(row) > cycles.scalar) {
    return {{"its rows are too short to pay for vectors"}};
  }
  return std::nullopt;
}

/// The most lanes, up to `lanes`, in which no more accesses are scattered than in one register.
/// `i % 16` is consecutive in 16 lanes, but not in 32.
unsigned lanes_keeping_strides(Function &region, unsigned lanes, const RegionCost &cost,
                               const VectorUnit &unit, Compilation &compilation) {
  for (; lanes > unit.native_lanes(); lanes /= 2) {
    const AnalysisCopy copy(region, {.lanes = lanes, .speculate = true}, compilation);
    if (estimate_cost(copy.shapes(), unit).scattered_work <= cost.scattered_work) {
      break;
    }
  }
  return lanes;
}

/// Whether the code that runs most has one. Each such store is masked, over several registers, so
/// wider code is slower, and far slower to build.
bool has_spaced_store(const Shapes &shapes, const RegionCost &cost) {
  return any_of(shapes.flow().blocks(), [&](const BasicBlock *block) {
    return (!cost.loop || shapes.flow().loops().getLoopFor(block)) &&
           any_of(*block, [&](const Instruction &access) {
             return isa<StoreInst>(access) && classify_access(access, shapes) == Access::Spaced;
           });
  });
}

/// A tiny loop on registers waits for its own results, so it takes as long for several registers of
/// items as for one. A row that just misses the wide form must not pay that for each of them.
unsigned masked_lanes_for(unsigned lanes, const RegionCost &cost, const WidthLimits &limits,
                          const VectorUnit &unit) {
  const unsigned usual = std::min(lanes, unit.native_lanes());
  if (!limits.rows_may_be_middling || !cost.loop || cost.loop->diverges ||
      cost.loop->has_varying_access || cost.vector_work >= most_short_work) {
    return usual;
  }
  const auto registers =
      static_cast<unsigned>(enough_chains / std::max(cost.loop->vector_work, 1.0));
  return std::max(usual, std::min(lanes / 2, bit_floor(registers) * unit.native_lanes()));
}

/// Which forms a region of that width needs, for the rows that it may get.
WidthPlan plan_forms(const Function &region, unsigned lanes, const WidthLimits &limits,
                     const Estimated &estimated, const RegionCost &cost, const VectorUnit &unit) {
  const uint64_t row = limits.required_row;
  const bool is_long = region.getInstructionCount() > most_instructions_to_build_twice;
  const bool loops = !estimated.copy->shapes().flow().loops().empty();
  const bool may_loop_alone = loops && limits.is_narrowed && !is_long;
  WidthPlan plan{.wide_lanes = row != 0 && row < lanes ? 0 : lanes,
                 .masked_lanes = masked_lanes_for(lanes, cost, limits, unit),
                 .most_scalar_items = may_loop_alone ? 1U : 0U,
                 .fills_rows = row != 0 && row % lanes == 0 && !may_loop_alone};
  if (is_long && lanes <= unit.native_lanes()) {
    (plan.fills_rows ? plan.masked_lanes : plan.wide_lanes) = 0;
  }
  if (limits.forced == 0 && row == 0 && limits.rows_may_be_short && (loops || is_long)) {
    plan.most_scalar_items =
        static_cast<unsigned>(std::clamp(estimated.cycles.vector / estimated.cycles.scalar, 1.0,
                                         std::max(plan.masked_lanes / 2.0, 1.0)));
  }
  return plan;
}

/// Why the region cannot be that wide, or null.
const char *limit_on_size(Function &region, unsigned lanes) {
  if (private_bytes(region) * lanes > most_private_bytes) {
    return "its private arrays are too large to keep one for each lane";
  }
  return is_too_long_to_vectorize(region) ? "it is too long" : nullptr;
}

} // namespace

WidthPlan plan_lockstep(Function &region, uint64_t row) {
  const uint64_t size = fact::sub_group_size.of(region);
  const auto lanes =
      static_cast<unsigned>(row == 0 ? size : std::clamp<uint64_t>(bit_ceil(row), 2, size));
  if (const char *obstacle = has_asm_goto(region)               ? "it has asm goto"
                             : is_too_long_to_vectorize(region) ? "it is too long"
                                                                : nullptr) {
    fail_build("the kernel '", kernel_name(region), "' uses sub-groups, which run as vectors, but ",
               obstacle);
  }
  if (any_of(instructions(region), is_yield)) {
    return {.masked_lanes = lanes};
  }
  WidthPlan plan{.wide_lanes = row != 0 && row < lanes ? 0 : lanes,
                 .masked_lanes = lanes,
                 .fills_rows = row != 0 && row % lanes == 0};
  if (region.getInstructionCount() > most_instructions_to_build_twice) {
    (plan.fills_rows && fact::whole_groups.of(region) ? plan.masked_lanes : plan.wide_lanes) = 0;
  }
  return plan;
}

WidthPlan plan_width(Function &region, const WidthLimits &limits, const VectorUnit &unit,
                     Compilation &compilation) {
  const unsigned native = unit.native_lanes();
  const uint64_t bytes = private_bytes(region);
  if (native < 2) {
    return {"the target has no vector instructions"};
  }
  if (const char *obstacle = limit_on_size(region, std::max(native, limits.forced))) {
    return {obstacle};
  }
  const unsigned tried = std::min(native, limits.likely_row);
  const Estimated estimated = limits.forced != 0
                                  ? estimate_at(region, tried, compilation)
                                  : estimate_at_best_width(region, tried, compilation);
  const RegionCost cost = estimate_cost(estimated.copy->shapes(), unit);
  unsigned lanes = limits.forced;
  if (lanes == 0) {
    if (const auto plan = scalar_plan(region, estimated, cost, limits, unit, compilation)) {
      return *plan;
    }
    const bool has_period = estimated.cycles.lanes < tried;
    lanes = std::min(lanes_for(cost, estimated.cycles, unit),
                     has_period ? estimated.cycles.lanes : limits.likely_row);
    if (limits.is_narrowed || has_spaced_store(estimated.copy->shapes(), cost)) {
      lanes = std::min(lanes, native);
    }
    while (lanes > native && bytes * lanes > most_cached_private_bytes) {
      lanes /= 2;
    }
    // Such a kernel gives each sub-group a block of its own, which a wider vector must gather.
    if (const auto size = static_cast<unsigned>(fact::sub_group_size.of(region));
        size != 0 && cost.scattered_work > 0) {
      lanes = std::min(lanes, std::max(size, native));
    }
    lanes = lanes_keeping_strides(region, lanes, cost, unit, compilation);
  }
  WidthPlan plan = plan_forms(region, lanes, limits, estimated, cost, unit);
  plan.prefers_tiles = cost.rows_share_lines;
  return plan;
}

} // namespace cpudev::compiler
