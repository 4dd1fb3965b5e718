// The layout of the memory in which each work-item keeps what outlives a barrier.
#pragma once

#include <llvm/IR/IRBuilder.h>

namespace cpudev::compiler {

/// One column for each value, with an entry for every item, so that neighbours' make a vector.
class ItemMemory {
public:
  struct Column {
    /// In bytes for each item.
    uint64_t offset = 0;
    uint64_t stride = 0;
  };

  Column add(uint64_t size, uint64_t stride);
  /// This item's entry, in the item function or region that `builder` is in.
  static llvm::Value *address(llvm::IRBuilderBase &builder, Column column);
  /// Moves all the private variables of the item function here.
  void adopt_variables(llvm::Function &item);

  uint64_t size() const { return size_; }

private:
  uint64_t size_ = 0;
};

} // namespace cpudev::compiler
