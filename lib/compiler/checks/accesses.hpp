// A program's accesses to memory, in one form for loads, stores, atomics, copies and fills.
#pragma once

#include <llvm/IR/IRBuilder.h>

namespace cpudev::compiler {

struct CheckedAccess {
  llvm::Value *pointer;
  /// In bytes, as an integer of any type.
  llvm::Value *size;
  /// Those of CheckSite.
  uint32_t flags;
  llvm::Align alignment;
};

/// None for an instruction of the checks themselves. A copy has its read, and then its write.
llvm::SmallVector<CheckedAccess, 2> accesses_of(llvm::Instruction &instruction);

/// Whether it is in one of the arrays by which work-group functions exchange values.
bool is_in_group_column(const llvm::Value *pointer);

/// An integer of up to 64 bits, or a vector of those, that has the bytes of `type`. Null for a
/// struct, an array, and a type whose last byte is not full.
llvm::Type *words_type(llvm::Type *type, const llvm::DataLayout &layout);

/// Each is an integer. `value` has a words_type().
llvm::SmallVector<llvm::Value *> split_into_words(llvm::IRBuilderBase &builder, llvm::Value *value);

} // namespace cpudev::compiler
