#include "cost/choose_vector_axis.hpp"

#include "analysis/vectorizable.hpp"
#include "cost/region_cost.hpp"
#include "ir/item.hpp"
#include "vectorize/analysis_copy.hpp"
#include "workgroup/dispatch_axes.hpp"
#include "workgroup/layouts.hpp"

namespace cpudev::compiler {
using namespace llvm;

namespace {

/// A second copy doubles the compile time, so it must cut the scattered work to this share.
constexpr double most_scattered_share = 0.7;

double scattered_work(Function &item, const VectorUnit &unit, Compilation &compilation) {
  const AnalysisCopy copy(item, {.lanes = unit.native_lanes(), .speculate = true}, compilation);
  return estimate_cost(copy.shapes(), unit).scattered_work;
}

} // namespace

void choose_vector_axis(Function &item, Compilation &compilation) {
  const VectorUnit unit = compilation.vector_unit(item);
  if (fact::specialized.of(item) || fact::flat.of(item) ||
      vectorizer_disabled_by(item, compilation) || fact::may_wait.of(item) ||
      unit.native_lanes() < 2 || is_too_long_to_vectorize(item) ||
      !(asks_about_axis(item, 1) || asks_about_axis(item, 2))) {
    return;
  }
  Function *best = nullptr;
  double to_beat = most_scattered_share * scattered_work(item, unit, compilation);
  for (unsigned axis = 1; axis < axes && to_beat > 0; ++axis) {
    const uint64_t required = required_size(item, axis);
    if (!asks_about_axis(item, axis) || (required != 0 && required < shortest_transposed_row)) {
      continue;
    }
    Function *other = transposed_copy(item, axis);
    if (const double work = scattered_work(*other, unit, compilation); work < to_beat) {
      to_beat = work;
      std::swap(best, other);
    }
    if (other) {
      other->eraseFromParent();
    }
  }
}

} // namespace cpudev::compiler
