#include "workgroup/item_memory.hpp"

#include "analysis/private_memory.hpp"
#include "ir/addresses.hpp"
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
  if (column.extra_alignment != 0) {
    start = round_up_address(builder, start, column.extra_alignment);
  }
  return builder.CreateInBoundsGEP(
      ArrayType::get(builder.getInt8Ty(), column.stride), start,
      builder.CreateZExt(function.getArg(field::item_index), builder.getInt64Ty()));
}

ItemMemory::Column ItemMemory::add_variable(AllocaInst &variable) {
  const uint64_t size = private_stride(variable);
  Value *capacity = variable.getFunction()->getArg(field::item_capacity);
  if (const uint64_t element = interleave_variable(variable, capacity); element != 0) {
    return add(size, element);
  }
  const uint64_t alignment = variable.getAlign().value();
  if (alignment <= CPUDEV_LOCAL_ALIGNMENT) {
    return add(size, size);
  }
  Column column = add(size + alignment / target::item_capacity_step, size);
  column.extra_alignment = alignment;
  return column;
}

void ItemMemory::adopt_variables(Function &item, ArrayRef<AllocaInst *> except) {
  for (AllocaInst *variable : private_variables(item)) {
    if (is_contained(except, variable)) {
      continue;
    }
    const Column column = add_variable(*variable);
    IRBuilder<> builder(variable);
    variable->replaceAllUsesWith(address(builder, column));
    variable->eraseFromParent();
  }
}

} // namespace cpudev::compiler
