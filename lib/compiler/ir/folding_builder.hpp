// An IRBuilder that simplifies each instruction as it builds it, so that `x * 1` adds nothing.
#pragma once

#include <llvm/Analysis/InstSimplifyFolder.h>
#include <llvm/IR/IRBuilder.h>

namespace cpudev::compiler {

class FoldingBuilder : public llvm::IRBuilder<llvm::InstSimplifyFolder> {
public:
  explicit FoldingBuilder(const llvm::Function &function)
      : IRBuilder(function.getContext(), llvm::InstSimplifyFolder(function.getDataLayout())) {}
};

} // namespace cpudev::compiler
