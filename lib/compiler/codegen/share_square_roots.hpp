// share-square-roots: shares a block's square roots between the divider and the FMA units. Intel's
// AVX-512 divider takes as long over one register of roots as the FMA units over 38 products.
//
// How it works. The pass estimates how much longer the block keeps the divider busy than the other
// units. While that lead lasts, it replaces one register of a vector of float roots after another
// by the CPU's 14-bit estimate of 1 / sqrt(x), refined in two Newton-Raphson steps.
//
// Why it is correct. The refined root is correctly rounded, as tests/compiler/builtins/maths.c
// checks for every significand. Tiny arguments are scaled by an even power of two first. Zero and
// infinity, for which the steps give NaN, are selected separately.
//
// Cost. Linear in the function's size.
#pragma once

#include "ir/vector_unit.hpp"

namespace cpudev::compiler {

void share_square_roots(llvm::Function &function, const VectorUnit &unit);

} // namespace cpudev::compiler
