// A hint that memory will be needed. Its address may be any.
#pragma once

#include <llvm/IR/IRBuilder.h>

namespace cpudev::compiler {

/// To read, into the second-level cache, as data.
inline void emit_prefetch(llvm::IRBuilderBase &builder, llvm::Value *address) {
  builder.CreateIntrinsic(llvm::Intrinsic::prefetch, {address->getType()},
                          {address, builder.getInt32(0), builder.getInt32(2), builder.getInt32(1)});
}

} // namespace cpudev::compiler
