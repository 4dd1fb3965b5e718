#include "transforms/place_local_variables.hpp"

#include "ir/address_space.hpp"
#include "ir/addresses.hpp"
#include "ir/item.hpp"
#include "ir/kernel_abi.hpp"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/ReplaceConstant.h>

namespace cpudev::compiler {
using namespace llvm;

namespace {

constexpr uint64_t local_alignment = CPUDEV_LOCAL_ALIGNMENT;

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
    const uint64_t alignment = std::max(variable.getAlign().valueOrOne().value(), natural);
    size = alignTo(size, std::min(alignment, local_alignment));
    builder.SetInsertPoint(&item.getEntryBlock(), item.getEntryBlock().begin());
    Value *address =
        builder.CreateInBoundsPtrAdd(item.getArg(field::local_memory), builder.getInt64(size));
    if (alignment > local_alignment) {
      address = round_up_address(builder, address, alignment);
      size += alignment - local_alignment;
    }
    variable.replaceUsesWithIf(address, in_item);
    size += bytes;
  }
  item.addParamAttr(field::local_memory,
                    Attribute::getWithAlignment(item.getContext(), Align(local_alignment)));
  fact::local_memory_size.set(item, size);
}

} // namespace cpudev::compiler
