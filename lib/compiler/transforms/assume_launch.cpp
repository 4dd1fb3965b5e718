#include "transforms/assume_launch.hpp"

#include "ir/item.hpp"

#include <llvm/IR/Constants.h>

namespace cpudev::compiler {
using namespace llvm;

namespace {

constexpr uint64_t first_large_id = uint64_t{1} << 31;

void assume_value(Function &item, unsigned index, uint64_t value) {
  Argument &parameter = *item.getArg(index);
  parameter.replaceAllUsesWith(ConstantInt::get(parameter.getType(), value));
}

void assume_axis(Function &item, unsigned axis, const target::LaunchShape &shape) {
  const bool exists = axis < shape.rank;
  for (const unsigned id : {field::global_id, field::narrow_global_id, field::group_id}) {
    exists ? set_range(item, id + axis, 0, first_large_id - 1) : assume_value(item, id + axis, 0);
  }
  for (const unsigned count : {field::global_size, field::group_count}) {
    exists ? set_range(item, count + axis, 1, first_large_id) : assume_value(item, count + axis, 1);
  }
  if (!exists || !shape.has_offset) {
    assume_value(item, field::global_offset + axis, 0);
  }
  if (const uint64_t size = exists ? shape.local_size[axis] : 1; size != 0) {
    assume_value(item, field::local_size + axis, size);
    assume_value(item, field::whole_local_size + axis, size);
    size == 1 ? assume_value(item, field::local_id + axis, 0)
              : set_range(item, field::local_id + axis, 0, size - 1);
  }
}

} // namespace

void assume_launch(Function &item, Compilation &compilation) {
  const std::optional<target::LaunchShape> &shape = compilation.options.launch_shape;
  if (!shape) {
    return;
  }
  fact::specialized.set(item);
  if (shape->has_local_size()) {
    fact::whole_groups.set(item);
    fact::group_size.set(item, to_vector_of<uint64_t>(shape->local_size));
  }
  assume_value(item, field::rank, shape->rank);
  for (unsigned axis = 0; axis < axes; ++axis) {
    assume_axis(item, axis, *shape);
  }
}

} // namespace cpudev::compiler
