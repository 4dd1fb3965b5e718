#include "ir/region.hpp"

namespace cpudev::compiler {
using namespace llvm;

SmallVector<Regions> regions_by_item(Module &module) {
  SmallVector<Regions> items;
  for (Function *region : functions_at(Stage::Region, module)) {
    if (fact::region_number.of(*region) == 0) {
      items.emplace_back();
    }
    items.back().push_back(region);
  }
  return items;
}

StructType *slots_type(const Function &region) {
  SmallVector<Type *> types{Type::getInt32Ty(region.getContext())};
  append_range(types, region.getFunctionType()->params().drop_front(
                          field::count + fact::argument_offsets.of(region).size()));
  return StructType::get(region.getContext(), types);
}

} // namespace cpudev::compiler
