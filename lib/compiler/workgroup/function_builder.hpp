// The functions into which a kernel's regions are inlined.
#pragma once

#include "transforms/optimize.hpp"

#include <llvm/IR/IRBuilder.h>

namespace cpudev::compiler {

using Arguments = llvm::SmallVector<llvm::Value *, 48>;

/// Builds a function with debug information of its own, into which a kernel's code is inlined.
/// A debuggable kernel's regions stay calls instead, so that each has a stack frame.
class KernelFunctionBuilder : public llvm::IRBuilder<> {
public:
  explicit KernelFunctionBuilder(llvm::Function &function);

  llvm::Value *call_inline(llvm::Function &callee, llvm::ArrayRef<llvm::Value *> arguments);
  /// Inlines those calls and optimises, once the function is complete.
  void finish(Compilation &compilation, Passes passes);

private:
  llvm::Function &function_;
  llvm::SmallVector<llvm::CallInst *> calls_;
};

} // namespace cpudev::compiler
