#include "codegen/lower_local_atomics.hpp"

#include "ir/address_space.hpp"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/Transforms/Utils/LowerAtomic.h>

namespace cpudev::compiler {
using namespace llvm;

void lower_local_atomics(Function &function) {
  for (Instruction &instruction : make_early_inc_range(instructions(function))) {
    if (auto *update = dyn_cast<AtomicRMWInst>(&instruction)) {
      if (update->getPointerAddressSpace() == space::local_memory) {
        lowerAtomicRMWInst(update);
      }
    } else if (auto *exchange = dyn_cast<AtomicCmpXchgInst>(&instruction)) {
      if (exchange->getPointerAddressSpace() == space::local_memory) {
        lowerAtomicCmpXchgInst(exchange);
      }
    }
  }
}

} // namespace cpudev::compiler
