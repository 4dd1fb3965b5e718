// legalize-masks: gives masks the types in which the target holds them. LLVM's code generator sees
// one block at a time, and would pack and unpack a mask wherever it is combined or passed on.
//
// Terms. A mask is a vector of i1. Masks that meet in a phi, a select or a logical operation belong
// to one web. A piece is the part of a mask for one register of the widest values that its web
// compares. With mask registers a piece is a shorter mask. Without them it is a vector of integers
// as wide as those values, each zero or all ones.
//
// How it works. First, shuffles of masks become shuffles of integers. Then each operation of a web
// is rebuilt for each piece. Selects, conversions and masked loads and stores are split into
// registers, and take their lanes from the pieces. Any other user gets the pieces joined into a
// mask again.
//
// Why it is correct. Each rebuilt operation works lane by lane, and sign extension commutes with
// it. The pass drops freezes of masks, and turns selects between masks into bitwise logic, which
// does not stop poison. So no optimisation may follow: in machine code a poison lane is merely some
// value.
//
// Cost. Linear in the function's size, times the pieces of a mask.
#pragma once

#include "ir/vector_unit.hpp"

namespace cpudev::compiler {

void legalize_masks(llvm::Function &function, const VectorUnit &unit);

} // namespace cpudev::compiler
