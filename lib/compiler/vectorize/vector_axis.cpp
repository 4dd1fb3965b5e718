#include "vectorize/vector_axis.hpp"

#include "ir/cloning.hpp"
#include "pass_runner.hpp"
#include "vectorize/analysis_copy.hpp"
#include "vectorize/cost_model.hpp"
#include "vectorize/width.hpp"

#include <llvm/Transforms/Utils/Cloning.h>

namespace cpudev::compiler {
using namespace llvm;

namespace {

/// A turned kernel is compiled twice, so it has to leave no more than this share scattered.
constexpr double most_scattered_share = 0.7;

Item turned_copy(const Item &item, unsigned axis) {
  Function &source = *item.function;
  Item turned = item;
  turned.lane_axis = axis;
  turned.function = create_sibling(source, source.getFunctionType(), source.getName() + ".turned");
  ValueToValueMapTy copies;
  for (const Argument &parameter : source.args()) {
    const unsigned index = parameter.getArgNo();
    const unsigned own_axis = index % axes;
    copies[&parameter] = turned.function->getArg(
        index < field::rank ? index - own_axis + turned.launch_axis(own_axis) : index);
  }
  SmallVector<ReturnInst *> returns;
  CloneFunctionInto(turned.function, &source, copies, CloneFunctionChangeType::LocalChangesOnly,
                    returns);
  verify_after("swapping axes", *turned.function);
  return turned;
}

double scattered_work(const Item &item, const VectorUnit &unit, Optimizer &optimizer) {
  const Specimen specimen(*item.function, {unit.native_lanes(), true}, optimizer);
  return take_census(specimen.shapes(), unit).scattered_work;
}

} // namespace

std::optional<Item> turn_to_better_axis(const Item &item, const VectorUnit &unit,
                                        Optimizer &optimizer) {
  const Function &function = *item.function;
  if (unit.native_lanes() < 2 || is_too_long_to_vectorize(function) ||
      !(asks_about_axis(function, 1) || asks_about_axis(function, 2))) {
    return std::nullopt;
  }
  std::optional<Item> best;
  double to_beat = most_scattered_share * scattered_work(item, unit, optimizer);
  for (unsigned axis = 1; axis < axes && to_beat > 0; ++axis) {
    const uint64_t required = item.required_size(axis);
    if (!asks_about_axis(function, axis) || (required != 0 && required < shortest_turned_row)) {
      continue;
    }
    std::optional<Item> other = turned_copy(item, axis);
    if (const double work = scattered_work(*other, unit, optimizer); work < to_beat) {
      to_beat = work;
      std::swap(best, other);
    }
    if (other) {
      other->function->eraseFromParent();
    }
  }
  return best;
}

} // namespace cpudev::compiler
