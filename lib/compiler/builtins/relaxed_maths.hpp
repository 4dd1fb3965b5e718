// withhold-reciprocals, withhold-reassociation: take back the fast-math flags with which LLVM would
// make a product or a quotient overflow. The relaxed options allow less accuracy, but not that.
//
// How it works. withhold-reciprocals clears `arcp`, with which x / y becomes x * (1 / y). That
// reciprocal overflows, or is flushed to zero, for some divisors whose quotients are ordinary
// numbers. A division by a constant with a normal reciprocal keeps the flag. withhold-reassociation
// clears `reassoc` on the products and quotients of a function that has a huge or tiny constant.
// Folded into one, such constants can leave the range that every step stayed within.
//
// Why it is correct. A flag only permits, so code without it computes one of the permitted results.
//
// Cost. Linear in the function.
#pragma once

#include <llvm/IR/Function.h>

namespace cpudev::compiler {

bool is_relaxed_division(const llvm::Instruction &instruction);

void withhold_reciprocals(llvm::Function &function);
void withhold_reassociation(llvm::Function &function);

} // namespace cpudev::compiler
