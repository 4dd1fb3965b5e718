// multiply-in-place: with AVX2, computes the high halves of 32-bit products, as mul_hi() needs,
// without moving lanes first. LLVM would widen both factors and narrow the result, by many
// shuffles.
//
// How it works. It matches products of vectors of i64 that are used only as `trunc(p >> 32)` and
// `trunc(p)`, perhaps with bitwise operations before the truncation. Viewed as i64, a vector of
// 32-bit factors has its even lanes in the low halves and its odd lanes in the high ones. Shifts
// extend each set in place, two multiplications follow, and one shuffle collects each half.
//
// Why it is correct. Known bits show that both factors are zero extensions, or both sign
// extensions, of 32 bits, so the same 64-bit products come out. A half is extended with zeros,
// which no user reads once their flags are gone. The factors are frozen, since
// poison in one lane would otherwise reach the other of its pair.
//
// Cost. Linear in the function's size. LLVM limits the depth of the search for known bits.
#pragma once

#include "ir/vector_unit.hpp"

namespace cpudev::compiler {

void multiply_in_place(llvm::Function &function, const VectorUnit &unit);

} // namespace cpudev::compiler
