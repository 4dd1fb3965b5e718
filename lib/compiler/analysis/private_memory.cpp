#include "analysis/private_memory.hpp"

#include "analysis/aliasing.hpp"
#include "ir/item.hpp"

#include <llvm/IR/InstIterator.h>

namespace cpudev::compiler {
using namespace llvm;

namespace {

/// Both the start and the size of a frame are rounded to its greatest alignment. The stack has room
/// to spare for that up to a page.
uint64_t most_padding(const AllocaInst &variable) {
  const uint64_t alignment = variable.getAlign().value();
  return alignment > 4096 ? 2 * alignment : 0;
}

uint64_t bytes_with_callees(Function &function, DenseMap<const Function *, uint64_t> &known) {
  if (const auto found = known.find(&function); found != known.end()) {
    return found->second;
  }
  uint64_t own = 0;
  uint64_t deepest = 0;
  for (const Instruction &instruction : instructions(function)) {
    if (const auto *variable = dyn_cast<AllocaInst>(&instruction)) {
      own += private_stride(*variable) + most_padding(*variable);
    } else if (const auto *call = dyn_cast<CallInst>(&instruction);
               call && call->getCalledFunction()) {
      deepest = std::max(deepest, bytes_with_callees(*call->getCalledFunction(), known));
    }
  }
  return known[&function] = own + deepest;
}

} // namespace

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
  DenseMap<const Function *, uint64_t> known;
  return bytes_with_callees(function, known);
}

bool reads_item_memory(const LoadInst &load) {
  const auto *parameter = dyn_cast<Argument>(object_of(load.getPointerOperand()));
  return parameter && parameter->getArgNo() == field::item_memory;
}

} // namespace cpudev::compiler
