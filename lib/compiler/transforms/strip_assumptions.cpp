#include "transforms/strip_assumptions.hpp"

#include "analysis/aliasing.hpp"
#include "ir/address_space.hpp"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

namespace cpudev::compiler {
using namespace llvm;

namespace {

const Align scalar_alignment(8);

Align dependable_alignment(Instruction &access) {
  const bool of_buffer = may_point_to(getLoadStorePointerOperand(&access), space::global_memory);
  const Align promised = getLoadStoreAlignment(&access);
  return of_buffer ? std::min(promised, scalar_alignment) : promised;
}

} // namespace

void strip_assumptions(Function &item) {
  for (Instruction &instruction : make_early_inc_range(instructions(item))) {
    if (instruction.isLifetimeStartOrEnd() || isa<AssumeInst>(instruction)) {
      instruction.eraseFromParent();
    } else if (auto *load = dyn_cast<LoadInst>(&instruction)) {
      load->setAlignment(dependable_alignment(*load));
    } else if (auto *store = dyn_cast<StoreInst>(&instruction)) {
      store->setAlignment(dependable_alignment(*store));
    } else if (auto *bulk = dyn_cast<MemIntrinsic>(&instruction)) {
      bulk->setDestAlignment(std::min(bulk->getDestAlign().valueOrOne(), scalar_alignment));
      if (auto *copy = dyn_cast<MemTransferInst>(bulk)) {
        copy->setSourceAlignment(std::min(copy->getSourceAlign().valueOrOne(), scalar_alignment));
      }
    }
  }
}

} // namespace cpudev::compiler
