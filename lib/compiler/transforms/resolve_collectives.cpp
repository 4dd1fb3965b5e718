#include "transforms/resolve_collectives.hpp"

#include "ir/intrinsics.hpp"
#include "ir/item.hpp"
#include "ir/sub_group.hpp"

#include <llvm/IR/InstIterator.h>

namespace cpudev::compiler {
using namespace llvm;

namespace {

constexpr uint64_t group_column_bytes = 8;

Value *group_column(Instruction &call) {
  Function &item = *call.getFunction();
  fact::item_memory_size.set(item, 2 * group_column_bytes);
  IRBuilder<> builder(&call);
  const uint64_t number = cast<ConstantInt>(call.getOperand(0))->getZExtValue();
  return builder.CreateInBoundsPtrAdd(
      item.getArg(field::item_memory),
      builder.CreateMul(item.getArg(field::item_capacity),
                        builder.getInt64(number * group_column_bytes)));
}

} // namespace

void resolve_collectives(Function &item, Compilation &compilation) {
  const uint64_t required = fact::required_sub_group_size.of(item);
  const uint64_t size = required != 0 ? required : compilation.options.sub_group_size;
  fact::known_sub_group_size.set(item, required);
  for (Instruction &call : make_early_inc_range(instructions(item))) {
    const std::optional<ItemIntrinsic> intrinsic = called_intrinsic(call);
    Value *answer = nullptr;
    if (intrinsic == ItemIntrinsic::SubGroupSize) {
      answer = ConstantInt::get(call.getType(), size);
      fact::known_sub_group_size.set(item, size);
    } else if (intrinsic == ItemIntrinsic::ItemIndex) {
      answer = item.getArg(field::item_index);
    } else if (intrinsic == ItemIntrinsic::GroupColumn) {
      answer = group_column(call);
    }
    if (intrinsic == ItemIntrinsic::ItemIndex || is_sub_group_operation(call)) {
      fact::sub_group_size.set(item, size);
    }
    if (answer) {
      call.replaceAllUsesWith(answer);
      call.eraseFromParent();
    }
  }
}

} // namespace cpudev::compiler
