#include "vectorize/choose_vector_axis.hpp"

#include "analysis/vectorizable.hpp"
#include "ir/cloning.hpp"
#include "ir/item.hpp"
#include "vectorize/analysis_copy.hpp"
#include "vectorize/cost_model.hpp"
#include "workgroup/dispatch_axes.hpp"

#include <llvm/Transforms/Utils/Cloning.h>

namespace cpudev::compiler {
using namespace llvm;

namespace {

/// A second copy doubles the compile time, so it must cut the scattered work to this share.
constexpr double most_scattered_share = 0.7;

Function *transposed_copy(Function &item, unsigned axis) {
  Function *transposed =
      create_sibling(item, item.getFunctionType(), item.getName() + ".transposed");
  // What is made from the item itself stays first.
  Module::FunctionListType &functions = item.getParent()->getFunctionList();
  functions.splice(std::next(item.getIterator()), functions, transposed);
  fact::vector_axis.set(*transposed, axis);
  ValueToValueMapTy copies;
  for (const Argument &parameter : item.args()) {
    const unsigned index = parameter.getArgNo();
    const unsigned own_axis = index % axes;
    copies[&parameter] = transposed->getArg(
        index < field::rank ? index - own_axis + launch_axis(*transposed, own_axis) : index);
    transposed->getArg(index)->setName(parameter.getName());
  }
  SmallVector<ReturnInst *> returns;
  // Cloning gives it all the item's facts anew.
  drop_facts(*transposed);
  CloneFunctionInto(transposed, &item, copies, CloneFunctionChangeType::LocalChangesOnly, returns);
  fact::vector_axis.set(*transposed, axis);
  return transposed;
}

double scattered_work(Function &item, const VectorUnit &unit, Compilation &compilation) {
  const AnalysisCopy copy(item, {.lanes = unit.native_lanes(), .speculate = true}, compilation);
  return estimate_cost(copy.shapes(), unit).scattered_work;
}

} // namespace

void choose_vector_axis(Function &item, Compilation &compilation) {
  const VectorUnit unit = compilation.vector_unit(item);
  if (vectorizer_disabled_by(item, compilation) || fact::may_wait.of(item) ||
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
