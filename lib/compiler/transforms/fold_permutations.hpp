// fold-permutations: turns a permutation whose indices have become constant into LLVM's
// shufflevector, which its optimisations understand and scalarize-vectors can take apart.
//
// How it works. It runs after optimize-items, which propagates constants through calls and unrolled
// loops.
//
// Why it is correct. Each element comes from where ir/permutation.hpp says. An undefined index may
// pick any element, and picks the first.
//
// Cost. Linear in the function.
#pragma once

#include <llvm/IR/Function.h>

namespace cpudev::compiler {

void fold_permutations(llvm::Function &function);

} // namespace cpudev::compiler
