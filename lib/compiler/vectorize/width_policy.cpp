#include "vectorize/width.hpp"

#include "analysis/active_items.hpp"
#include "analysis/memory_order.hpp"
#include "analysis/private_memory.hpp"
#include "analysis/vectorizable.hpp"
#include "analysis/waiting.hpp"
#include "vectorize/analysis_copy.hpp"
#include "vectorize/cost_model.hpp"

#include <llvm/IR/Instructions.h>
#include <llvm/Transforms/Utils/Cloning.h>

namespace cpudev::compiler {
using namespace llvm;

namespace {

/// A mask must fit an integer register.
constexpr unsigned most_lanes = 64;
/// All lanes' private arrays together: beyond the second they leave the caches.
constexpr uint64_t most_private_bytes = 1 << 20;
constexpr uint64_t most_cached_private_bytes = 16 << 10;
/// Vector instructions in a wide form. More strain the instruction cache and the compile time.
constexpr double most_wide_work = 1200;
constexpr double most_short_work = 48;
/// Past this many streams, memory delivers more when each advances by a few registers at a time.
constexpr unsigned most_streams_in_long_steps = 8;
constexpr double short_step_registers = 4;
/// In vector instructions, beyond what the same load costs as scalar code.
constexpr double gather_cost = 6;
/// The estimates of cycles are rough, so scalar code must win by this much.
constexpr double scalar_margin = 1.2;
/// A longer region gets one vector form, which halves its compile time.
constexpr unsigned most_instructions_to_build_twice = 400;

struct WidthLimits {
  /// The user's choice, or zero.
  unsigned forced = 0;
  /// The items that a row can be expected to have.
  unsigned likely_row = 0;
  /// The items that every whole row has, or zero.
  uint64_t required_row = 0;
  /// Whether only the first items of a row run, which seldom fill more than a register.
  bool is_narrowed = false;
};

struct WidthPlan {
  /// Why the region must be scalar; null if it need not be.
  const char *obstacle = nullptr;
  /// Either is zero if the region is to have no such form.
  unsigned wide_lanes = 0;
  unsigned masked_lanes = 0;
  unsigned most_scalar_items = 0;
  /// Whether to run down several rows before going on along them.
  bool prefers_tiles = false;
  /// Items run one by one, and LLVM vectorizes the loop within each.
  bool along_own_loop = false;
};

/// As in retrying a compare-exchange: lanes would idle, and each would do its own access anyway.
bool is_ragged_and_observes(const Flow &flow) {
  const auto observes_by_lane = [](const Instruction &instruction) {
    const auto *update = dyn_cast<AtomicRMWInst>(&instruction);
    return observes_others(instruction) &&
           !(update && update->getOperation() == AtomicRMWInst::Add);
  };
  return any_of(flow.blocks(), [&](const BasicBlock *block) {
    return flow.is_in_divergent_loop(block) && any_of(*block, observes_by_lane);
  });
}

/// Several registers' worth of items make independent chains, which hide an instruction's latency.
double registers_wanted(const RegionCost &cost, const VectorUnit &unit) {
  if (!cost.loop) {
    // Short code spreads the cost of its loop and checks; long code needs registers for constants.
    return cost.vector_work < most_short_work && cost.vector_cycles < 1 ? 4 : 2;
  }
  if (cost.loop->streams > 0) {
    return 2;
  }
  if (!cost.loop->diverges) {
    return enough_chains;
  }
  // The more lanes, the longer most of them wait for the slowest.
  return cost.loop->exits_are_even
             ? 4
             : std::max(2.0 * 32 / cost.loop->carried_bits, 16.0 / unit.native_lanes());
}

unsigned lanes_for(const RegionCost &cost, const VectorUnit &unit) {
  const double fitting = unit.registers() / std::max(cost.live_words, 0.5);
  double registers =
      std::min({registers_wanted(cost, unit), fitting, most_wide_work / (cost.vector_work + 1)});
  const bool has_many_streams = !cost.loop && cost.block_loads > most_streams_in_long_steps;
  const double registers_for_a_value = has_many_streams ? short_step_registers : enough_chains;
  // With values of many words, such as float16, less than a register of items is plenty.
  registers = std::min(std::max(registers, 1.0), registers_for_a_value / cost.widest_vector_words);
  return std::clamp(bit_floor(static_cast<unsigned>(registers * unit.native_lanes())), 2U,
                    most_lanes);
}

/// As in a sparse product: lanes would idle, and every load would be a gather.
bool is_ragged_and_gathers(const LoopCost &loop) {
  return loop.diverges && !loop.exits_are_even && loop.streams * gather_cost >= loop.vector_work;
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

/// An item that walks its own stretch of memory is better vectorized along that walk.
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

/// The region's items must be free to run in any order.
WidthPlan plan_width(Function &region, const WidthLimits &limits, const VectorUnit &unit,
                     Compilation &compilation) {
  const unsigned native = unit.native_lanes();
  const uint64_t bytes = private_bytes(region);
  if (native < 2) {
    return {"the target has no vector instructions"};
  }
  if (bytes * std::max(native, limits.forced) > most_private_bytes) {
    return {"its private arrays are too large to keep one for each lane"};
  }
  if (is_too_long_to_vectorize(region)) {
    return {"it is too long"};
  }
  const AnalysisCopy narrow(region, {native, true}, compilation);
  if (limits.forced == 0 && is_ragged_and_observes(narrow.shapes().flow())) {
    return {
        "its loops of different lengths read atomic or volatile data, which is quicker one by one"};
  }
  const RegionCost cost = estimate_cost(narrow.shapes(), unit);
  if (limits.forced == 0 && cost.loop && cost.loop->streams > 0) {
    if (own_loops_vectorize(region, compilation)) {
      return {.along_own_loop = true};
    }
    if (is_ragged_and_gathers(*cost.loop)) {
      return {
          "its work-items walk memory apart, for different distances, which is quicker one by one"};
    }
  }
  if (limits.forced == 0 && narrow.shapes().flow().loops().empty() &&
      cost.vector_cycles > scalar_margin * cost.scalar_cycles) {
    return {"it does little but move fields that lie apart, which is quicker one by one"};
  }
  unsigned lanes = std::min(lanes_for(cost, unit), limits.likely_row);
  if (limits.is_narrowed || bytes * lanes > most_cached_private_bytes) {
    lanes = std::min(lanes, native);
  }
  // `i % 16` is consecutive in 16 lanes, but not in 32.
  while (lanes > native &&
         estimate_cost(AnalysisCopy(region, {lanes, true}, compilation).shapes(), unit)
                 .scattered_work > cost.scattered_work) {
    lanes /= 2;
  }
  lanes = limits.forced != 0 ? limits.forced : lanes;
  const bool loops = !narrow.shapes().flow().loops().empty();
  WidthPlan plan{nullptr, lanes, std::min(lanes, native), loops ? 1U : 0U, cost.rows_share_lines};
  if (region.getInstructionCount() > most_instructions_to_build_twice && lanes <= native) {
    const bool rows_are_whole =
        limits.required_row != 0 && limits.required_row % lanes == 0 && !limits.is_narrowed;
    (rows_are_whole ? plan.masked_lanes : plan.wide_lanes) = 0;
    plan.most_scalar_items = 0;
  }
  return plan;
}

/// Rows that kernels commonly have: long where groups join, 64 in a 1-D group, and 16 in a tile.
unsigned likely_row(const Function &region, const VectorUnit &unit) {
  if (fact::joins_groups.of(region)) {
    return std::numeric_limits<unsigned>::max();
  }
  if (const uint64_t required = required_size(region, 0); required != 0) {
    const uint64_t divisor = uint64_t{1} << countr_zero(required);
    return std::max<uint64_t>(
        {divisor, std::min<uint64_t>(unit.native_lanes(), bit_floor(required)), 2});
  }
  return fact::tiled.of(region) ? 16 : 64;
}

WidthPlan plan_region(Function &region, Compilation &compilation) {
  if (const char *obstacle = standing_obstacle(region, compilation)) {
    return {obstacle};
  }
  const ActiveItems active(region, compilation);
  if (active.is_one_item()) {
    return {};
  }
  if (fact::may_wait.of(region) && must_run_in_order(region)) {
    return {"a loop that reads atomic or volatile data may wait for another work-item"};
  }
  const VectorUnit unit = compilation.vector_unit(region);
  const WidthLimits limits{compilation.options.width, likely_row(region, unit),
                           fact::joins_groups.of(region) ? 0 : required_size(region, 0),
                           active.is_bounded(0)};
  return plan_width(region, limits, unit, compilation);
}

} // namespace

void choose_width(Function &region, Compilation &compilation) {
  const WidthPlan plan = plan_region(region, compilation);
  fact::obstacle.set(region, plan.obstacle);
  fact::along_own_loop.set(region, plan.along_own_loop);
  fact::wide_lanes.set(region, plan.wide_lanes);
  fact::masked_lanes.set(region, plan.masked_lanes);
  fact::most_scalar_items.set(region, plan.most_scalar_items);
  if (plan.prefers_tiles) {
    fact::tiled.set(region);
  }
}

} // namespace cpudev::compiler
