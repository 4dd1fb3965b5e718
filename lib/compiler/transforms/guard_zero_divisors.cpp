#include "transforms/guard_zero_divisors.hpp"

#include "transforms/safe_division.hpp"

namespace cpudev::compiler {
using namespace llvm;

void guard_zero_divisors(Function &function) {
  for (BinaryOperator *division : risky_divisions(function)) {
    IRBuilder<> builder(division);
    division->setOperand(1, nonzero_divisor(builder, division->getOperand(1)));
  }
}

} // namespace cpudev::compiler
