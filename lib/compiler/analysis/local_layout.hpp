// Where a kernel's `__local` variables lie in its local memory. They are added in the module's
// order.
#pragma once

#include "ir/kernel_abi.hpp"

#include <llvm/IR/DataLayout.h>
#include <llvm/IR/GlobalVariable.h>

namespace cpudev::compiler {

struct LocalLayout {
  static constexpr uint64_t base_alignment = CPUDEV_LOCAL_ALIGNMENT;

  struct Place {
    uint64_t offset;
    /// If it is above `base_alignment`, the address is to be rounded up to it at run time.
    uint64_t alignment;
  };

  Place add(const llvm::GlobalVariable &variable) {
    const uint64_t bytes = variable.getDataLayout().getTypeAllocSize(variable.getValueType());
    // An array starts on a cache line, so that whole vectors do not straddle two.
    const uint64_t natural = std::min<uint64_t>(llvm::PowerOf2Ceil(bytes), 64);
    const uint64_t alignment = std::max(variable.getAlign().valueOrOne().value(), natural);
    const uint64_t known_alignment = std::min(alignment, base_alignment);
    const uint64_t offset = llvm::alignTo(size, known_alignment);
    size = llvm::SaturatingAdd(offset, alignment - known_alignment, bytes);
    return {offset, alignment};
  }

  uint64_t size = 0;
};

} // namespace cpudev::compiler
