#include "transforms/scalarize_vectors.hpp"

#include "analysis/shapes.hpp"
#include "analysis/vectorizable.hpp"
#include "ir/types.hpp"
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
    const double weight = block_weight(shapes.flow(), *block);
    for (Instruction &instruction : *block) {
      Type *type =
          isa<StoreInst>(instruction) ? getLoadStoreType(&instruction) : instruction.getType();
      if (shapes.of(&instruction).is_uniform()) {
        continue;
      }
      const bool mixes_sizes = isa<SelectInst>(instruction) && type->isVectorTy() &&
                               !instruction.getOperand(0)->getType()->isVectorTy();
      if (isa<ExtractElementInst, InsertElementInst>(instruction)) {
        whole += weight;
      } else if (isa<ShuffleVectorInst>(instruction) || mixes_sizes) {
        whole += weight * element_count(type);
      } else if (type->isVectorTy() && isa<LoadInst, StoreInst>(instruction)) {
        split += weight * element_count(type);
      } else if (type->isVectorTy() && isa<PHINode>(instruction)) {
        whole +=
            shapes.flow().entered_node(block).divergent_join ? weight * element_count(type) : 0;
      } else if (type->isVectorTy() &&
                 static_cast<double>(type->getPrimitiveSizeInBits()) > 32 * enough_chains) {
        // Split, a vector this long would spill registers.
        split += weight * element_count(type) / 2;
      }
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
