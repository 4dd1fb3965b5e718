#pragma once

#include <llvm/IR/Function.h>

namespace cpudev::compiler {

/// Takes the high halves of vectors of 32-bit products, as mul_hi() does, from the even lanes and
/// the odd lanes in place. LLVM would widen both factors and narrow the result, by many shuffles.
void multiply_in_place(llvm::Function &function);

} // namespace cpudev::compiler
