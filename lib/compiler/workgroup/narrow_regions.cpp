#include "workgroup/narrow_regions.hpp"

#include "analysis/active_items.hpp"
#include "ir/item.hpp"
#include "transforms/optimize.hpp"

namespace cpudev::compiler {
using namespace llvm;

void narrow_region(Function &region, Compilation &compilation) {
  const uint64_t count = ActiveItems(region, compilation).constant_count(0);
  const uint64_t row = loop_length(region, 0);
  // A region of one work-item already runs just that one.
  if (count < 2 || (row != 0 && count >= row) || fact::fused_groups.of(region) != 0) {
    return;
  }
  fact::narrowed_row.set(region, count);
  set_range(region, field::local_id, 0, count - 1);
  optimize(region, Passes::Region, compilation);
}

} // namespace cpudev::compiler
