#include "analysis/private_memory.hpp"

#include <llvm/IR/InstIterator.h>

namespace cpudev::compiler {
using namespace llvm;

uint64_t private_stride(const AllocaInst &variable) {
  const std::optional<TypeSize> size = variable.getAllocationSize(variable.getDataLayout());
  return alignTo(size ? size->getFixedValue() : 0, variable.getAlign());
}

SmallVector<AllocaInst *> private_variables(Function &function) {
  SmallVector<AllocaInst *> variables;
  for (Instruction &instruction : instructions(function)) {
    if (auto *variable = dyn_cast<AllocaInst>(&instruction)) {
      variables.push_back(variable);
    }
  }
  return variables;
}

uint64_t private_bytes(Function &function) {
  uint64_t bytes = 0;
  for (const AllocaInst *variable : private_variables(function)) {
    bytes += private_stride(*variable);
  }
  return bytes;
}

} // namespace cpudev::compiler
