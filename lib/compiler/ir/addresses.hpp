// Arithmetic on addresses that IRBuilder lacks.
#pragma once

#include <llvm/IR/IRBuilder.h>

namespace cpudev::compiler {

/// The result is still derived from `address`. `alignment` is a power of two.
inline llvm::Value *round_up_address(llvm::IRBuilderBase &builder, llvm::Value *address,
                                     uint64_t alignment) {
  llvm::Value *negated = builder.CreateNeg(builder.CreatePtrToInt(address, builder.getInt64Ty()));
  return builder.CreateInBoundsPtrAdd(address, builder.CreateAnd(negated, alignment - 1));
}

} // namespace cpudev::compiler
