// resolve-address-spaces: infers the spaces that optimisation has revealed, and answers at run time
// the questions for a pointer's space that remain.
//
// How it works. A pointer is private if it lies in a variable whose address has escaped, local if
// it lies between the group's local memory and the item memory that follows it, and otherwise
// global. A pointer just past the end of a variable belongs to that variable.
//
// Why it is correct. A question is only for kernels, so every variable that is live at it is the
// item function's. The test makes an integer of each one's address, so it moves with a variable
// that goes to item memory, and no pass interleaves that variable. Nor does one interleave local
// memory that a generic pointer can reach. docs/reference/kernel-format.md fixes the order of the
// two memories, and the item function asks for item memory, so that there is an end to compare
// with.
//
// Cost. Linear in the function, plus the questions times the variables that have escaped. If a
// space is newly known, the function is optimised again.
#pragma once

#include "ir/compilation.hpp"

namespace cpudev::compiler {

void resolve_address_spaces(llvm::Function &item, Compilation &compilation);

} // namespace cpudev::compiler
