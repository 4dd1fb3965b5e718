#include "ir/signature.hpp"

#include <llvm/IR/DataLayout.h>

namespace cpudev::compiler {
using namespace llvm;

SmallVector<ArgumentSlot> lay_out_arguments(const Function &kernel) {
  const DataLayout &layout = kernel.getDataLayout();
  SmallVector<ArgumentSlot> slots;
  uint64_t end = 0;
  for (const Argument &argument : kernel.args()) {
    const bool is_struct = argument.hasByValAttr();
    Type *type = is_struct ? argument.getParamByValType() : argument.getType();
    const Align alignment =
        is_struct ? argument.getParamAlign().valueOrOne() : layout.getABITypeAlign(type);
    slots.push_back({alignTo(end, std::min(alignment.value(), largest_argument_alignment)),
                     layout.getTypeAllocSize(type)});
    end = slots.back().offset + slots.back().size;
  }
  return slots;
}

} // namespace cpudev::compiler
