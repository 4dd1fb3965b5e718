#include "ir/item.hpp"

#include "ir/address_space.hpp"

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

bool asks_about_axis(const Function &function, unsigned axis) {
  return any_of(ArrayRef<unsigned>{field::global_id, field::narrow_global_id, field::local_id},
                [&](unsigned first) { return !function.getArg(first + axis)->use_empty(); });
}

bool sees_groups(const Function &function) {
  return any_of(function.args(), [](const Argument &parameter) {
    const unsigned index = parameter.getArgNo();
    const bool of_group =
        (index >= field::local_id && index < field::whole_local_size) || index == field::item_index;
    const auto *pointer = dyn_cast<PointerType>(parameter.getType());
    const bool local = pointer && pointer->getAddressSpace() == space::local_memory;
    return (of_group || local) && !parameter.use_empty();
  });
}

} // namespace cpudev::compiler
