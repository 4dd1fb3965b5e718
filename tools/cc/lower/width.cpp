#include "width.hpp"

#include "census.hpp"
#include "private_arrays.hpp"
#include "specimen.hpp"

#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/Cloning.h>

namespace cpudev::cc {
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
/// In vector instructions, beyond what the same load costs as scalar code.
constexpr double gather_cost = 6;
constexpr unsigned most_instructions_to_vectorize = 100'000;

/// A lane that waits for another to release a lock would wait for ever.
bool may_wait_for_others(const Shapes &shapes) {
  return any_of(shapes.flow().blocks(), [&](const BasicBlock *block) {
    return shapes.flow().loops().getLoopFor(block) &&
           any_of(*block, [](const Instruction &instruction) {
             const auto *atomic = dyn_cast<AtomicRMWInst>(&instruction);
             const auto *load = dyn_cast<LoadInst>(&instruction);
             const bool observes = isa<AtomicCmpXchgInst>(instruction) ||
                                   (load && load->isAtomic()) ||
                                   (atomic && atomic->getOperation() == AtomicRMWInst::Xchg);
             return observes && !instruction.use_empty();
           });
  });
}

/// Several registers' worth of items make independent chains, which hide an instruction's latency.
double registers_wanted(const Census &census, const VectorUnit &unit) {
  if (!census.loop) {
    // Short code spreads the cost of its loop and checks; long code needs registers for constants.
    return census.vector_work < most_short_work && census.scattered_work == 0 ? 4 : 2;
  }
  if (census.loop->streams > 0) {
    return 2;
  }
  if (!census.loop->diverges) {
    return 8;
  }
  // The more lanes, the longer most of them wait for the slowest.
  return census.loop->exits_are_even
             ? 4
             : std::max(2.0 * 32 / census.loop->carried_bits, 16.0 / unit.native_lanes());
}

unsigned lanes_for(const Census &census, const VectorUnit &unit) {
  const double fitting = unit.registers() / std::max(census.live_words, 0.5);
  double registers = std::min(
      {registers_wanted(census, unit), fitting, most_wide_work / (census.vector_work + 1)});
  // With values of many words, such as float16, a few items fill all the registers.
  registers =
      std::max(registers, census.loop && census.loop->keeps_vectors ? std::min(fitting, 1.0) : 1.0);
  return std::clamp(bit_floor(static_cast<unsigned>(registers * unit.native_lanes())), 2U,
                    most_lanes);
}

/// As in a sparse product: lanes would idle, and every load would be a gather.
bool is_ragged_and_gathers(const LoopCensus &loop) {
  return loop.diverges && !loop.exits_are_even && loop.streams * gather_cost >= loop.vector_work;
}

size_t vector_loads(Function &function) {
  return count_if(instructions(function), [](const Instruction &instruction) {
    return isa<LoadInst>(instruction) && instruction.getType()->isVectorTy();
  });
}

/// An item that walks its own stretch of memory is better vectorized along that walk.
bool own_loop_vectorizes(Function &region, Optimizer &optimizer) {
  ValueToValueMapTy copies;
  Function *copy = CloneFunction(&region, copies);
  optimizer.run(*copy, Pipeline::InnerLoops);
  const bool gained = vector_loads(*copy) > vector_loads(region);
  copy->eraseFromParent();
  return gained;
}

} // namespace

WidthPlan plan_width(Function &region, const WidthLimits &limits, const VectorUnit &unit,
                     Optimizer &optimizer) {
  const unsigned native = unit.native_lanes();
  const uint64_t bytes = private_bytes(region);
  if (native < 2) {
    return {"the target has no vector instructions"};
  }
  if (bytes * std::max(native, limits.forced) > most_private_bytes) {
    return {"its private arrays are too large to keep one for each lane"};
  }
  if (region.getInstructionCount() > most_instructions_to_vectorize) {
    return {"it is too long"};
  }
  const Specimen narrow(region, {native, true}, optimizer);
  if (may_wait_for_others(narrow.shapes())) {
    return {"a loop with an atomic exchange or load may wait for another work-item"};
  }
  const Census census = take_census(narrow.shapes(), unit);
  if (limits.forced == 0 && census.loop && census.loop->streams > 0) {
    if (own_loop_vectorizes(region, optimizer)) {
      return {.along_own_loop = true};
    }
    if (is_ragged_and_gathers(*census.loop)) {
      return {
          "its work-items walk memory apart, for different distances, which is quicker one by one"};
    }
  }
  unsigned lanes = std::min(lanes_for(census, unit), limits.likely_row);
  if (limits.is_narrowed || bytes * lanes > most_cached_private_bytes) {
    lanes = std::min(lanes, native);
  }
  // `i % 16` is consecutive in 16 lanes, but not in 32.
  while (lanes > native &&
         take_census(Specimen(region, {lanes, true}, optimizer).shapes(), unit).scattered_work >
             census.scattered_work) {
    lanes /= 2;
  }
  lanes = limits.forced != 0 ? limits.forced : lanes;
  const bool loops = !narrow.shapes().flow().loops().empty();
  return {nullptr, lanes, std::min(lanes, native), loops ? 1U : 0U, census.rows_share_lines};
}

} // namespace cpudev::cc
