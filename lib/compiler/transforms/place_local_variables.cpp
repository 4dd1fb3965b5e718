#include "transforms/place_local_variables.hpp"

#include "ir/address_space.hpp"
#include "ir/item.hpp"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/ReplaceConstant.h>

namespace cpudev::compiler {
using namespace llvm;

namespace {

constexpr uint64_t local_alignment = 128;

} // namespace

void place_local_variables(Function &item) {
  IRBuilder<> builder(&item.getEntryBlock(), item.getEntryBlock().begin());
  const auto in_item = [&](const Use &use) {
    const auto *user = dyn_cast<Instruction>(use.getUser());
    return user && user->getFunction() == &item;
  };
  uint64_t size = 0;
  for (GlobalVariable &variable : item.getParent()->globals()) {
    if (variable.getAddressSpace() != space::local_memory) {
      continue;
    }
    convertUsersOfConstantsToInstructions({&variable}, &item);
    if (none_of(variable.uses(), in_item)) {
      continue;
    }
    const uint64_t bytes = item.getDataLayout().getTypeAllocSize(variable.getValueType());
    // An array starts on a cache line, so that whole vectors do not straddle two.
    const uint64_t natural = std::min<uint64_t>(PowerOf2Ceil(bytes), 64);
    size = alignTo(size, std::max(variable.getAlign().valueOrOne().value(), natural));
    builder.SetInsertPoint(&item.getEntryBlock(), item.getEntryBlock().begin());
    variable.replaceUsesWithIf(
        builder.CreateInBoundsPtrAdd(item.getArg(field::local_memory), builder.getInt64(size)),
        in_item);
    size += bytes;
  }
  item.addParamAttr(field::local_memory,
                    Attribute::getWithAlignment(item.getContext(), Align(local_alignment)));
  fact::local_memory_size.set(item, size);
}

} // namespace cpudev::compiler
