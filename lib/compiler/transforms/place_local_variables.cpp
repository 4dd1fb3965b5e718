#include "transforms/place_local_variables.hpp"

#include "analysis/local_layout.hpp"
#include "ir/address_space.hpp"
#include "ir/addresses.hpp"
#include "ir/item.hpp"

#include <llvm/ADT/MapVector.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/ReplaceConstant.h>

namespace cpudev::compiler {
using namespace llvm;

namespace {

/// Returns the address of `variable` in `item`.
Value *allocate_local(const GlobalVariable &variable, Function &item, LocalLayout &layout) {
  const auto [offset, alignment] = layout.add(variable);
  IRBuilder<> builder(&item.getEntryBlock(), item.getEntryBlock().begin());
  Value *address =
      builder.CreateInBoundsPtrAdd(item.getArg(field::local_memory), builder.getInt64(offset));
  return alignment > LocalLayout::base_alignment ? round_up_address(builder, address, alignment)
                                                 : address;
}

} // namespace

void place_local_variables(Module &module) {
  MapVector<Function *, LocalLayout> layouts;
  for (Function *item : functions_at(Stage::Item, module)) {
    layouts[item] = {};
  }
  for (GlobalVariable &variable : module.globals()) {
    if (variable.getAddressSpace() != space::local_memory) {
      continue;
    }
    convertUsersOfConstantsToInstructions({&variable});
    DenseMap<Function *, Value *> addresses;
    for (Use &use : make_early_inc_range(variable.uses())) {
      auto *user = dyn_cast<Instruction>(use.getUser());
      Function *item = user ? user->getFunction() : nullptr;
      if (layouts.contains(item)) {
        Value *&address = addresses[item];
        address = address ? address : allocate_local(variable, *item, layouts[item]);
        use.set(address);
      }
    }
  }
  for (const auto &[item, layout] : layouts) {
    item->addParamAttr(
        field::local_memory,
        Attribute::getWithAlignment(module.getContext(), Align(LocalLayout::base_alignment)));
    fact::local_memory_size.set(*item, layout.size);
  }
}

} // namespace cpudev::compiler
