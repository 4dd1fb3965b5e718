#include "transforms/scalarize_vectors.hpp"

#include "analysis/rare_blocks.hpp"
#include "analysis/shapes.hpp"
#include "analysis/vector_layout.hpp"
#include "analysis/vectorizable.hpp"
#include "transforms/optimize.hpp"

#include <llvm/IR/InstIterator.h>

namespace cpudev::compiler {
using namespace llvm;

namespace {

bool is_cheaper_split(Function &item, const VectorUnit &unit) {
  const Shapes shapes(item, {unit.native_lanes(), true});
  double whole = 0;
  double split = 0;
  for (BasicBlock *block : shapes.flow().blocks()) {
    if (is_rare(*block, shapes.flow().dominators())) {
      continue;
    }
    const double weight = block_weight(shapes.flow(), *block);
    for (Instruction &instruction : *block) {
      whole += weight * shuffles_if_whole(instruction, shapes);
      split += weight * shuffles_if_split(instruction, shapes, unit);
    }
  }
  return split < whole;
}

} // namespace

void scalarize_vectors(Function &item, Compilation &compilation) {
  const auto is_vector = [](const Instruction &any) { return any.getType()->isVectorTy(); };
  if (standing_obstacle(item, compilation) || none_of(instructions(item), is_vector)) {
    return;
  }
  optimize(item, Passes::Structure, compilation);
  if (is_cheaper_split(item, compilation.vector_unit(item))) {
    optimize(item, Passes::Scalarize, compilation);
  }
}

} // namespace cpudev::compiler
