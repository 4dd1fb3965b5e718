#include "ir/signature.hpp"

#include "ir/image.hpp"
#include "target/image.hpp"

#include <llvm/IR/DataLayout.h>

namespace cpudev::compiler {
using namespace llvm;

SmallVector<ArgumentSlot> lay_out_arguments(const Function &kernel) {
  const DataLayout &layout = kernel.getDataLayout();
  SmallVector<ArgumentSlot> slots;
  uint64_t end = 0;
  const SmallVector<uint64_t> images = fact::image_parameters.of(kernel);
  for (const Argument &argument : kernel.args()) {
    const bool is_struct = argument.hasByValAttr();
    Type *type = is_struct ? argument.getParamByValType() : argument.getType();
    const Align alignment =
        is_struct ? argument.getParamAlign().valueOrOne() : layout.getABITypeAlign(type);
    slots.push_back({alignTo(end, std::min(alignment.value(), largest_argument_alignment)),
                     is_contained(images, argument.getArgNo())
                         ? sizeof(target::ImageDescriptor)
                         : layout.getTypeAllocSize(type).getFixedValue()});
    end = slots.back().offset + slots.back().size;
  }
  return slots;
}

} // namespace cpudev::compiler
