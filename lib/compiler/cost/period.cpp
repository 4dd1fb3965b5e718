#include "cost/period.hpp"

#include "vectorize/analysis_copy.hpp"

#include <llvm/IR/PatternMatch.h>

namespace cpudev::compiler {
using namespace llvm;

namespace {

constexpr uint64_t shortest_period = 4;

/// The lanes after which `instruction` wraps or steps a strided id, or zero.
uint64_t period_of(const Instruction &instruction, const Shapes &shapes) {
  using namespace PatternMatch;
  Value *id = nullptr;
  uint64_t constant = 0;
  uint64_t range = 0;
  if (match(&instruction, m_And(m_Value(id), m_ConstantInt(constant))) && constant != 0) {
    const uint64_t lowest_bit = constant & -constant;
    const auto stride = static_cast<uint64_t>(shapes.of(id).stride);
    range = lowest_bit > stride ? lowest_bit : NextPowerOf2(constant);
  } else if (match(&instruction, m_Shr(m_Value(id), m_ConstantInt(constant))) && constant < 32) {
    range = uint64_t{1} << constant;
  } else {
    return 0;
  }
  const Shape shape = shapes.of(id);
  const bool breaks_stride =
      shape.is_strided() && isPowerOf2_64(shape.stride) && !shapes.of(&instruction).is_strided();
  return breaks_stride ? range / shape.stride : 0;
}

} // namespace

Cycles cycles_at_best_width(Function &function, const Shapes &shapes, unsigned lanes,
                            Compilation &compilation) {
  const VectorUnit unit = compilation.vector_unit(function);
  const Cycles full = estimate_cycles(shapes, lanes, unit);
  uint64_t period = 0;
  for (const BasicBlock *block : shapes.flow().blocks()) {
    for (const Instruction &instruction : *block) {
      const uint64_t own = period_of(instruction, shapes);
      period = own < lanes ? std::max(period, own) : period;
    }
  }
  if (period < shortest_period || full.scattered < full.vector / 2) {
    return full;
  }
  const auto fewer = static_cast<unsigned>(period);
  const AnalysisCopy copy(function, {.lanes = fewer, .speculate = true}, compilation);
  const Cycles narrow = estimate_cycles(copy.shapes(), fewer, unit);
  return narrow.per_item(lanes) < full.per_item(lanes) ? narrow : full;
}

} // namespace cpudev::compiler
