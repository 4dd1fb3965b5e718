// Folds: the reductions and scans of collective functions, and their code on the lanes of a vector.
#pragma once

#include <llvm/IR/IRBuilder.h>

namespace cpudev::compiler {

struct Fold {
  enum class Kind : uint8_t { Reduce, InclusiveScan, ExclusiveScan };
  /// Min and Max are for signed integers, and for floats, of which they ignore a NaN.
  enum class Operator : uint8_t { Add, Mul, Min, Max, UnsignedMin, UnsignedMax, And, Or, Xor };

  /// Reads a text such as "scan_inclusive_umax" from the front of `text`.
  static std::optional<Fold> take(llvm::StringRef &text);
  std::string text() const;

  /// The operand of `type` that changes no result. It is also the first result of an exclusive
  /// scan.
  llvm::Constant *identity(llvm::Type *type) const;
  llvm::Value *combine(llvm::IRBuilderBase &builder, llvm::Value *one, llvm::Value *other) const;

  // These take a vector whose length is a power of two.
  llvm::Value *reduce(llvm::IRBuilderBase &builder, llvm::Value *vector) const;
  /// Gives each lane the reduction of its cluster, which has `size` lanes, a power of two.
  llvm::Value *reduce_clusters(llvm::IRBuilderBase &builder, llvm::Value *vector,
                               llvm::Value *size) const;
  llvm::Value *scan_inclusive(llvm::IRBuilderBase &builder, llvm::Value *vector) const;

  Kind kind = Kind::Reduce;
  Operator operation = Operator::Add;
};

/// `vector` moved up by `distance` lanes, with the last lanes of `before` in front.
llvm::Value *shift_in(llvm::IRBuilderBase &builder, llvm::Value *before, llvm::Value *vector,
                      unsigned distance);

} // namespace cpudev::compiler
