// Finds the sums in which a kernel puts ids together again that a layout has taken apart. The flat
// layout of a group of 4 x 4 gives x = i % 4 and y = i / 4, so that `a[x + 4 * y]` would be a
// gather. As `a[i]` it is a block.
//
// Terms. The digits are ids that together make a number. Each counts for its place value. A linear
// form is a constant multiple of each digit, plus a rest.
//
// How it works. It follows the digits through sums, constant multiples and truncations. Where the
// multiples of the lowest digits are in the ratio of their place values, it puts a multiple of the
// number that they make in their stead.
//
// Why it is correct. Those operations are identities of wrapping arithmetic, and so is the
// rewritten sum, which has no flags. Only a digit itself is followed through an extension, since it
// is not negative. `or disjoint` is a sum wherever it is not poison.
//
// Cost. Linear in the function.
#pragma once

#include <llvm/IR/Function.h>

namespace cpudev::compiler {

struct Digit {
  /// An instruction of 32 bits, whose value is below 2^31.
  llvm::Value *value;
  uint64_t place_value;
  /// The number that this digit and the lower ones make, likewise. It dominates the digits' uses.
  llvm::Value *number;
};

/// `digits` start with the lowest, whose place value is one.
void recombine_ids(llvm::Function &item, llvm::ArrayRef<Digit> digits);

} // namespace cpudev::compiler
