#include "workgroup/lay_out_sub_groups.hpp"

#include "ir/item.hpp"
#include "transforms/optimize.hpp"
#include "transforms/resolve_collectives.hpp"
#include "workgroup/layouts.hpp"

namespace cpudev::compiler {
using namespace llvm;

void lay_out_sub_groups(Function &item, Compilation &compilation) {
  if (fact::sub_group_size.of(item) == 0 && fact::may_wait.of(item)) {
    fact::sub_group_size.set(item, fact::known_sub_group_size.of(item));
  }
  if (fact::sub_group_size.of(item) == 0) {
    return;
  }
  const std::optional<target::LaunchShape> &shape = compilation.options.launch_shape;
  shape && shape->has_local_size() ? flatten_items(item, *shape) : flatten_any_group(item);
  item.getArg(field::item_index)->replaceAllUsesWith(item.getArg(field::local_id));
  optimize(item, Passes::Region, compilation);
}

} // namespace cpudev::compiler
