#include "ir/subroutine.hpp"

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/InstIterator.h>

namespace cpudev::compiler {
using namespace llvm;

namespace {

void add_subroutines_below(Function &function, SmallSetVector<Function *, 8> &found) {
  for (const CallInst *call : subroutine_calls(function)) {
    if (Function *callee = call->getCalledFunction(); !found.contains(callee)) {
      add_subroutines_below(*callee, found);
      found.insert(callee);
    }
  }
}

} // namespace

Function *called_subroutine(const Instruction &instruction) {
  const auto *call = dyn_cast<CallInst>(&instruction);
  Function *callee = call ? call->getCalledFunction() : nullptr;
  return callee && !callee->isDeclaration() && is_at(Stage::Subroutine, *callee) ? callee : nullptr;
}

Function *vectorizable_callee(const Instruction &instruction) {
  Function *callee = called_subroutine(instruction);
  return callee && fact::obstacle.of(*callee).empty() ? callee : nullptr;
}

bool is_communicating_call(const Instruction &instruction) {
  const Function *callee = called_subroutine(instruction);
  return callee && fact::communicates.of(*callee);
}

SmallVector<CallInst *> subroutine_calls(Function &function) {
  SmallVector<CallInst *> calls;
  for (Instruction &instruction : instructions(function)) {
    if (called_subroutine(instruction)) {
      calls.push_back(cast<CallInst>(&instruction));
    }
  }
  return calls;
}

SmallVector<Function *> subroutines_below(ArrayRef<Function *> functions) {
  SmallSetVector<Function *, 8> found;
  for (Function *function : functions) {
    add_subroutines_below(*function, found);
  }
  return found.takeVector();
}

} // namespace cpudev::compiler
