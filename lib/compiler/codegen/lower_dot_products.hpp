// lower-dot-products: puts the target's instructions in place of the dot products of four bytes
// (builtins/external.hpp). LLVM does not find them in arithmetic across work-items.
//
// How it works. With VNNI, or Arm's sdot and udot, one instruction does a vector. If it reads an
// operand with the other signedness, that operand's sign bits are flipped, and the product of those
// bits alone is subtracted. Otherwise the even and the odd bytes are extended to 16 bits in place,
// and multiplied and added in pairs, on x86 by pmaddwd. A scalar is the first lane of a vector.
//
// Why it is correct. A byte with its sign bit flipped, read with the other signedness, is its own
// value plus what 0x80 is in that reading. The product of two bytes fits in 16 bits, and nothing
// overflows 32. The operands are frozen, since their lanes are regrouped.
//
// Cost. Linear in the number of calls.
#pragma once

#include "ir/compilation.hpp"

namespace cpudev::compiler {

void lower_dot_products(llvm::Module &module, Compilation &compilation);

} // namespace cpudev::compiler
