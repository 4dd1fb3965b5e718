// Counts that LLVM gives differently for each kind of type.
#pragma once

#include <llvm/IR/DerivedTypes.h>

namespace cpudev::compiler {

/// Of a struct or an array.
inline unsigned member_count(const llvm::Type *aggregate) {
  return aggregate->isStructTy() ? aggregate->getStructNumElements()
                                 : aggregate->getArrayNumElements();
}

/// One for a scalar.
inline unsigned element_count(const llvm::Type *type) {
  const auto *vector = llvm::dyn_cast<llvm::FixedVectorType>(type);
  return vector ? vector->getNumElements() : 1;
}

} // namespace cpudev::compiler
