#include "codegen/guard_divisions.hpp"

#include "transforms/safe_division.hpp"

namespace cpudev::compiler {
using namespace llvm;

void guard_divisions(Function &function) {
  for (BinaryOperator *division : risky_divisions(function)) {
    IRBuilder<> builder(division);
    division->replaceAllUsesWith(guarded_division(
        builder, division->getOpcode(), division->getOperand(0), division->getOperand(1)));
    division->eraseFromParent();
  }
}

} // namespace cpudev::compiler
