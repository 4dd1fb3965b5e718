// A temporary copy of a function, which leaves the module when its owner goes.
#pragma once

#include <llvm/IR/Function.h>
#include <llvm/Transforms/Utils/Cloning.h>

#include <memory>

namespace cpudev::compiler {

struct FunctionEraser {
  void operator()(llvm::Function *function) const { function->eraseFromParent(); }
};

using ScratchFunction = std::unique_ptr<llvm::Function, FunctionEraser>;

inline ScratchFunction scratch_copy(llvm::Function &function) {
  llvm::ValueToValueMapTy copies;
  return ScratchFunction(llvm::CloneFunction(&function, copies));
}

} // namespace cpudev::compiler
