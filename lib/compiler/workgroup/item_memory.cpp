#include "workgroup/item_memory.hpp"

#include "analysis/private_memory.hpp"
#include "ir/item.hpp"
#include "ir/kernel_abi.hpp"
#include "target/kernel_format.hpp"
#include "transforms/interleave_arrays.hpp"

namespace cpudev::compiler {
using namespace llvm;

ItemMemory::Column ItemMemory::add(uint64_t size, uint64_t stride) {
  // A column starts at its offset times the capacity, and is aligned as the whole memory is.
  static_assert(CPUDEV_LOCAL_ALIGNMENT % target::item_capacity_step == 0);
  const uint64_t offset = alignTo(size_, CPUDEV_LOCAL_ALIGNMENT / target::item_capacity_step);
  size_ = offset + size;
  return {offset, stride};
}

Value *ItemMemory::capacity(IRBuilderBase &builder, Value *group_items) {
  constexpr uint64_t step = target::item_capacity_step;
  constexpr uint64_t spare = target::item_capacity(0);
  return builder.CreateAnd(builder.CreateAdd(group_items, builder.getInt64(spare + step - 1)),
                           -step);
}

Value *ItemMemory::address(IRBuilderBase &builder, Column column) {
  const Function &function = *builder.GetInsertBlock()->getParent();
  Value *start = builder.CreateInBoundsPtrAdd(
      function.getArg(field::item_memory),
      builder.CreateMul(function.getArg(field::item_capacity), builder.getInt64(column.offset)));
  return builder.CreateInBoundsGEP(
      ArrayType::get(builder.getInt8Ty(), column.stride), start,
      builder.CreateZExt(function.getArg(field::item_index), builder.getInt64Ty()));
}

void ItemMemory::adopt_variables(Function &item) {
  for (AllocaInst *variable : private_variables(item)) {
    const uint64_t size = private_stride(*variable);
    const uint64_t element = interleave_variable(*variable, item.getArg(field::item_capacity));
    IRBuilder<> builder(variable);
    variable->replaceAllUsesWith(address(builder, add(size, element != 0 ? element : size)));
    variable->eraseFromParent();
  }
}

} // namespace cpudev::compiler
