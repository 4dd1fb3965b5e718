// Permutations: calls that move the elements of vectors by indices known only at run time, for
// which LLVM has no instruction. The built-ins shuffle and shuffle2 become these.
//
//   %r = call <8 x float> @cpudev.permute.4.2.v8float(<8 x i32> %indices, %first, %second)
//
// The vectors all have one length, and are cut into segments, here of 4 elements. Each index picks
// from its own segment of the sources, laid end to end, and its higher bits do not count. So the
// vector form of a permutation is a longer one with the same segments. The pass lower-permutations
// replaces the calls.
#pragma once

#include <llvm/IR/IRBuilder.h>

#include <optional>

namespace cpudev::compiler {

struct Permutation {
  static std::optional<Permutation> of(const llvm::Instruction &instruction);

  llvm::Value *emit(llvm::IRBuilderBase &builder) const;

  /// The elements that each index can pick.
  unsigned choices() const { return segment * sources.size(); }

  /// Where the element that `choice` picks for `position` lies in the sources, laid end to end.
  int origin(unsigned position, unsigned choice) const;

  /// A power of two.
  unsigned segment;
  /// Integers of the size of the sources' elements.
  llvm::Value *indices;
  /// One or two.
  llvm::SmallVector<llvm::Value *, 2> sources;
};

} // namespace cpudev::compiler
