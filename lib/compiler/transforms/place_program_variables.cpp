#include "transforms/place_program_variables.hpp"

#include "ir/item.hpp"
#include "ir/variable_layout.hpp"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/ReplaceConstant.h>

namespace cpudev::compiler {
using namespace llvm;

void place_program_variables(Module &module) {
  for (GlobalVariable &variable : module.globals()) {
    const std::optional<uint64_t> offset = variable_offset(variable);
    if (!offset) {
      continue;
    }
    convertUsersOfConstantsToInstructions({&variable});
    DenseMap<Function *, Value *> addresses;
    for (Use &use : make_early_inc_range(variable.uses())) {
      auto *user = dyn_cast<Instruction>(use.getUser());
      Function *function = user ? user->getFunction() : nullptr;
      if (!function || !(is_at(Stage::Item, *function) || is_at(Stage::Subroutine, *function))) {
        continue;
      }
      Value *&address = addresses[function];
      if (!address) {
        IRBuilder<> builder(&function->getEntryBlock(), function->getEntryBlock().begin());
        address = builder.CreateAddrSpaceCast(
            builder.CreateInBoundsPtrAdd(function->getArg(field::variables),
                                         builder.getInt64(*offset)),
            variable.getType());
      }
      use.set(address);
    }
  }
}

} // namespace cpudev::compiler
