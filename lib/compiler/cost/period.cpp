#include "cost/period.hpp"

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

/// The longest below `lanes`, or zero.
unsigned longest_period(const Shapes &shapes, unsigned lanes) {
  uint64_t period = 0;
  for (const BasicBlock *block : shapes.flow().blocks()) {
    for (const Instruction &instruction : *block) {
      const uint64_t own = period_of(instruction, shapes);
      period = own < lanes ? std::max(period, own) : period;
    }
  }
  return static_cast<unsigned>(period);
}

} // namespace

Estimated estimate_at(Function &function, unsigned lanes, Compilation &compilation) {
  auto copy = std::make_unique<AnalysisCopy>(
      function, ComparedItems{.lanes = lanes, .speculate = true}, compilation);
  const Cycles cycles = estimate_cycles(copy->shapes(), lanes, compilation.vector_unit(function));
  return {std::move(copy), cycles};
}

Estimated estimate_at_best_width(Function &function, unsigned lanes, Compilation &compilation) {
  Estimated full = estimate_at(function, lanes, compilation);
  const unsigned period = longest_period(full.copy->shapes(), lanes);
  if (period < shortest_period || full.cycles.scattered < full.cycles.vector / 2) {
    return full;
  }
  Estimated narrow = estimate_at(function, period, compilation);
  return std::move(narrow.cycles.per_item(lanes) < full.cycles.per_item(lanes) ? narrow : full);
}

} // namespace cpudev::compiler
