#include "workgroup/dispatch_axes.hpp"

#include "ir/cloning.hpp"
#include "ir/facts.hpp"
#include "ir/kernel_abi.hpp"
#include "ir/structured_control.hpp"
#include "workgroup/function_builder.hpp"

#include <llvm/ADT/MapVector.h>

namespace cpudev::compiler {
using namespace llvm;

namespace {

Function *build_dispatch(Function &plain, Function &transposed) {
  Function *entry = create_sibling(plain, plain.getFunctionType(), "");
  KernelFunctionBuilder builder(*entry);
  const uint64_t sizes = fact::joins_groups.of(transposed)
                             ? offsetof(cpudev_kernel_state, global_size)
                             : offsetof(cpudev_kernel_state, local_size);
  const auto row_along = [&](uint64_t axis) {
    return builder.CreateLoad(
        builder.getInt64Ty(),
        builder.CreateInBoundsPtrAdd(entry->getArg(0),
                                     builder.getInt64(sizes + axis * sizeof(uint64_t))));
  };
  Value *shortest = lesser(builder, row_along(0), builder.getInt64(shortest_transposed_row));
  const Arguments arguments(make_pointer_range(entry->args()));
  builder.CreateRet(build_choice(
      builder, builder.CreateICmpUGE(row_along(fact::vector_axis.of(transposed)), shortest),
      Odds::Even, [&] { return builder.CreateCall(&transposed, arguments); },
      [&] { return builder.CreateCall(&plain, arguments); }));

  fact::item_memory_size.set(
      *entry, std::max(fact::item_memory_size.of(plain), fact::item_memory_size.of(transposed)));
  fact::vector_items.set(*entry, fact::vector_items.of(transposed));
  clear_stage(plain);
  clear_stage(transposed);
  set_stage(*entry, Stage::Entry);
  return entry;
}

} // namespace

void dispatch_axes(Module &module) {
  MapVector<StringRef, Function *> entries;
  for (Function *entry : functions_at(Stage::Entry, module)) {
    // A kernel's entry along axis 0 comes first.
    Function *&chosen = entries[fact::kernel.of(*entry)];
    chosen = chosen ? build_dispatch(*chosen, *entry) : entry;
  }
  for (const auto &[symbol, entry] : entries) {
    // The symbol has been free since make-items, and may have gone to a part of another kernel.
    if (Function *namesake = module.getFunction(symbol)) {
      namesake->setName(symbol + ".part");
    }
    entry->setName(symbol);
  }
}

} // namespace cpudev::compiler
