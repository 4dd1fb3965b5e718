// Gives the elements of a vector of coordinates as scalars, and computes those without the vector.
// Only a scalar can have a stride, and programs write `position + (int2)(dx, dy)`.
//
// Each scalar is the same operation on the elements of the operands, and lies just before the
// vector's own instruction.
#pragma once

#include <llvm/ADT/DenseMap.h>
#include <llvm/IR/Instruction.h>

namespace cpudev::compiler {

class CoordinateSplitter {
public:
  explicit CoordinateSplitter(llvm::Function &function) : function_(function) {}

  /// A scalar is its own element.
  llvm::Value *element(llvm::Value *vector, unsigned index, unsigned depth = 0);

private:
  llvm::Value *compute(llvm::Instruction &vector, unsigned index, unsigned depth);
  llvm::Value *extract(llvm::Value *vector, unsigned index) const;

  llvm::Function &function_;
  llvm::DenseMap<std::pair<llvm::Value *, unsigned>, llvm::Value *> elements_;
};

} // namespace cpudev::compiler
