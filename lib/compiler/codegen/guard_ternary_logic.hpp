// guard-ternary-logic: keeps LLVM from folding a select into vpternlog, which LLVM 19 can get
// wrong. Its instruction selector has the tables for two orders of operands swapped, and uses them
// where the instruction is masked and reads memory.
//
//   c ? (x & K) | (y & ~K) : x        c ? copysign(x, y) : x
//
// How it works. The selector makes a vpternlog that it could then mask only of a choice of bits by
// a constant. So an arm of a select that may become such a choice goes through an arithmetic fence,
// which emits no instruction and which the selector does not look through. That covers sums and
// bitwise operations on a masked value, copysign, and whatever was computed on narrower elements,
// which x86 often shifts or blends by masks.
//
// Why it is correct. The fence returns its operand.
//
// Cost. Linear in the function. A guarded select takes an instruction of its own.
#pragma once

#include "ir/vector_unit.hpp"

namespace cpudev::compiler {

void guard_ternary_logic(llvm::Function &function, const VectorUnit &unit);

} // namespace cpudev::compiler
