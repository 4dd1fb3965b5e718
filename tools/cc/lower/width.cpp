#include "width.hpp"

#include "census.hpp"
#include "private_arrays.hpp"
#include "specimen.hpp"

#include <llvm/IR/InstIterator.h>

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
unsigned lanes_for(const Census &census, const VectorUnit &unit) {
  const unsigned native = unit.native_lanes();
  double registers = census.has_loop ? 8 : 4;
  if (census.diverges && !census.exits_are_even) {
    // The more lanes, the longer most of them wait for the slowest.
    registers = std::max(2.0 * 32 / census.carried_bits, 16.0 / native);
  }
  if (census.scattered_in_loop) {
    registers = std::min(registers, 2.0);
  }
  const double live = std::max(census.live_words, 0.5);
  registers =
      std::min({registers, unit.registers() / live, most_wide_work / (census.vector_work + 1)});
  // With values of many words, such as float16, a few items fill all the registers.
  const bool may_go_narrow = census.has_loop && census.keeps_vectors && live > unit.registers();
  const double lanes =
      may_go_narrow ? native * unit.registers() / live : native * std::max(registers, 1.0);
  return std::clamp(bit_floor(static_cast<unsigned>(lanes)), 2U, most_lanes);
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
  return {nullptr, lanes, std::min(lanes, native), loops ? 1U : 0U};
}

} // namespace cpudev::cc
