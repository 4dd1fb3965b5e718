// The layout of the memory in which each work-item keeps what outlives a barrier.
#pragma once

#include <llvm/IR/IRBuilder.h>

namespace cpudev::compiler {

/// One column for each value, with an entry for every item, so that a vector loads consecutive
/// entries.
class ItemMemory {
public:
  struct Column {
    /// The bytes that each item has in the columns before this one.
    uint64_t offset = 0;
    /// The bytes from one item's entry to the next.
    uint64_t stride = 0;
    /// If not zero, the column starts at the next multiple of this.
    uint64_t extra_alignment = 0;
  };

  /// Each item already has `taken` bytes in other columns.
  explicit ItemMemory(uint64_t taken) : size_(taken) {}

  Column add(uint64_t size, uint64_t stride);
  /// Emits target::item_capacity().
  static llvm::Value *capacity(llvm::IRBuilderBase &builder, llvm::Value *group_items);
  /// This item's entry, in the item function or region that `builder` is in.
  static llvm::Value *address(llvm::IRBuilderBase &builder, Column column);
  /// Moves the private variables of the item function here.
  void adopt_variables(llvm::Function &item, llvm::ArrayRef<llvm::AllocaInst *> except);

  uint64_t size() const { return size_; }

private:
  Column add_variable(llvm::AllocaInst &variable);

  uint64_t size_;
};

} // namespace cpudev::compiler
