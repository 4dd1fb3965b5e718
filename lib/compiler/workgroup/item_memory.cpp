#include "workgroup/item_memory.hpp"

#include "analysis/private_memory.hpp"
#include "ir/item.hpp"
#include "transforms/interleave_arrays.hpp"

namespace cpudev::compiler {
using namespace llvm;

ItemMemory::Column ItemMemory::add(uint64_t size, uint64_t stride) {
  // The capacity is a multiple of 64, so even offsets give the 128 bytes that any type needs.
  const uint64_t offset = alignTo(size_, 2);
  size_ = offset + size;
  return {offset, stride};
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
