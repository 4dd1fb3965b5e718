#include "frontend/remove_events.hpp"

#include <llvm/IR/Constants.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>

namespace cpudev::compiler {
using namespace llvm;

void remove_events(Function &function) {
  const auto is_opaque = [](const Value *value) { return value->getType()->isTargetExtTy(); };
  for (Instruction &instruction : make_early_inc_range(instructions(function))) {
    if (is_opaque(&instruction)) {
      instruction.replaceAllUsesWith(Constant::getNullValue(instruction.getType()));
      if (!isa<CallBase>(instruction)) {
        instruction.eraseFromParent();
      }
    } else if (isa<StoreInst>(instruction) && is_opaque(instruction.getOperand(0))) {
      instruction.eraseFromParent();
    }
  }
}

} // namespace cpudev::compiler
