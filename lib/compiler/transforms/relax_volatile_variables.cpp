#include "transforms/relax_volatile_variables.hpp"

#include "analysis/private_memory.hpp"

#include <llvm/IR/IntrinsicInst.h>

namespace cpudev::compiler {
using namespace llvm;

namespace {

bool is_integer_set_once(const AllocaInst &variable) {
  const auto stays_within = [](const Use &use) {
    const auto *user = cast<Instruction>(use.getUser());
    return isa<LoadInst>(user) || user->isLifetimeStartOrEnd() ||
           (isa<StoreInst>(user) && use.getOperandNo() == StoreInst::getPointerOperandIndex());
  };
  return variable.getAllocatedType()->isIntegerTy() && all_of(variable.uses(), stays_within) &&
         count_if(variable.users(), IsaPred<StoreInst>) == 1;
}

} // namespace

void relax_volatile_variables(Function &item, Compilation &compilation) {
  for (AllocaInst *variable : private_variables(item)) {
    if (!compilation.options.optimize || !is_integer_set_once(*variable)) {
      continue;
    }
    for (User *user : variable->users()) {
      if (auto *load = dyn_cast<LoadInst>(user)) {
        load->setVolatile(false);
      } else if (auto *store = dyn_cast<StoreInst>(user)) {
        store->setVolatile(false);
      }
    }
  }
}

} // namespace cpudev::compiler
