#include "ir/item.hpp"

#include "ir/address_space.hpp"
#include "ir/intrinsics.hpp"

#include <llvm/IR/ConstantRange.h>
#include <llvm/IR/InstIterator.h>

namespace cpudev::compiler {
using namespace llvm;

unsigned launch_axis(const Function &function, unsigned axis) {
  const unsigned vector_axis = fact::vector_axis.of(function);
  return axis == 0 ? vector_axis : axis == vector_axis ? 0 : axis;
}

uint64_t required_size(const Function &function, unsigned axis) {
  const SmallVector<uint64_t> sizes = fact::group_size.of(function);
  return sizes.empty() ? 0 : sizes[launch_axis(function, axis)];
}

uint64_t required_items(const Function &function) {
  return SaturatingMultiply(required_size(function, 0) * required_size(function, 1),
                            required_size(function, 2));
}

uint64_t loop_length(const Function &function, unsigned axis) {
  if (const uint64_t groups = fact::fused_groups.of(function); groups != 0) {
    return axis == 0 ? groups : axis == 1 ? required_items(function) : 1;
  }
  if (fact::flat.of(function)) {
    return axis == 0 ? required_items(function) : 1;
  }
  return required_size(function, axis);
}

void set_range(Function &function, unsigned index, uint64_t least, uint64_t most) {
  const unsigned bits = function.getArg(index)->getType()->getIntegerBitWidth();
  function.addParamAttr(index,
                        Attribute::get(function.getContext(), Attribute::Range,
                                       ConstantRange(APInt(bits, least), APInt(bits, most + 1))));
}

bool has_barrier(const Function &function) { return any_of(instructions(function), is_barrier); }

bool shares_memory(const Function &function) {
  return fact::item_memory_size.of(function) != 0 ||
         any_of(function.args(), [](const Argument &parameter) {
           return is_local_pointer(parameter) && !parameter.use_empty();
         });
}

bool asks_about_axis(const Function &function, unsigned axis) {
  return any_of(ArrayRef<unsigned>{field::global_id, field::narrow_global_id, field::local_id},
                [&](unsigned first) { return !function.getArg(first + axis)->use_empty(); });
}

bool sees_groups(const Function &function) {
  const auto asks_about_group = [](const Argument &parameter) {
    const unsigned index = parameter.getArgNo();
    return !parameter.use_empty() &&
           ((index >= field::local_id && index < field::whole_local_size) ||
            index == field::item_index);
  };
  return fact::flat.of(function) || fact::fused_groups.of(function) != 0 ||
         any_of(function.args(), asks_about_group) || shares_memory(function) ||
         has_barrier(function);
}

} // namespace cpudev::compiler
