// Products and quotients under the relaxed maths options, which must stay within range.
#pragma once

#include <llvm/IR/Function.h>

namespace cpudev::compiler {

bool is_relaxed_division(const llvm::Instruction &instruction);

/// Keeps LLVM from turning divisions into products. Its reciprocal overflows, or is flushed to
/// zero, for some divisors whose quotients are ordinary numbers.
void withhold_reciprocals(llvm::Function &function);

/// Keeps LLVM from regrouping the products and quotients of a function that has a huge or tiny
/// constant. Gathered into one, such constants can leave the range that every step stayed within.
void withhold_reassociation(llvm::Function &function);

} // namespace cpudev::compiler
