#include "codegen/divide_vectors.hpp"

#include "transforms/safe_division.hpp"
#include "vectorize/divide_lanes.hpp"

namespace cpudev::compiler {
using namespace llvm;

void divide_vectors(Function &function, Compilation &compilation) {
  for (BinaryOperator *division : risky_divisions(function)) {
    const Type *type = division->getType();
    Value *divisor = division->getOperand(1);
    if (compilation.options.optimize && type->isVectorTy() && type->getScalarSizeInBits() <= 32 &&
        !isa<Constant>(divisor)) {
      IRBuilder<> builder(division);
      division->replaceAllUsesWith(
          divide_lanes(builder, division->getOpcode(), division->getOperand(0), divisor));
      division->eraseFromParent();
    }
  }
}

} // namespace cpudev::compiler
