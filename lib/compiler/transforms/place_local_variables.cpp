#include "transforms/place_local_variables.hpp"

#include "ir/address_space.hpp"
#include "ir/addresses.hpp"
#include "ir/item.hpp"
#include "ir/kernel_abi.hpp"

#include <llvm/ADT/MapVector.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/ReplaceConstant.h>

namespace cpudev::compiler {
using namespace llvm;

namespace {

constexpr uint64_t local_alignment = CPUDEV_LOCAL_ALIGNMENT;

/// Returns the address of `variable` in `item`, whose local memory grows from `size` bytes.
Value *allocate_local(const GlobalVariable &variable, Function &item, uint64_t &size) {
  const uint64_t bytes = item.getDataLayout().getTypeAllocSize(variable.getValueType());
  // An array starts on a cache line, so that whole vectors do not straddle two.
  const uint64_t natural = std::min<uint64_t>(PowerOf2Ceil(bytes), 64);
  const uint64_t alignment = std::max(variable.getAlign().valueOrOne().value(), natural);
  size = alignTo(size, std::min(alignment, local_alignment));
  IRBuilder<> builder(&item.getEntryBlock(), item.getEntryBlock().begin());
  Value *address =
      builder.CreateInBoundsPtrAdd(item.getArg(field::local_memory), builder.getInt64(size));
  if (alignment > local_alignment) {
    address = round_up_address(builder, address, alignment);
    size += alignment - local_alignment;
  }
  size += bytes;
  return address;
}

} // namespace

void place_local_variables(Module &module) {
  MapVector<Function *, uint64_t> sizes;
  for (Function *item : functions_at(Stage::Item, module)) {
    sizes[item] = 0;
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
      if (sizes.contains(item)) {
        Value *&address = addresses[item];
        address = address ? address : allocate_local(variable, *item, sizes[item]);
        use.set(address);
      }
    }
  }
  for (const auto &[item, size] : sizes) {
    item->addParamAttr(field::local_memory,
                       Attribute::getWithAlignment(module.getContext(), Align(local_alignment)));
    fact::local_memory_size.set(*item, size);
  }
}

} // namespace cpudev::compiler
