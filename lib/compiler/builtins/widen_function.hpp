// Makes the vector overload of a library function from its scalar one, on whole vectors.
//
// Terms. A block's mask has the elements that would run it. A block is rare if every way to it
// takes an edge that the library marks RARELY.
//
// How it works. The blocks are repeated in order, with vectors for scalars and selects for phis.
// A branch skips each rare block unless its mask has an element. A call there that has no vector
// form runs once for each element of the mask.
//
// Why it is correct. An element outside a block's mask may compute anything there, even poison, as
// the instructions neither trap nor touch memory. The selects drop those values.
//
// Cost. Linear in the function.
#pragma once

#include "builtins/generate.hpp"

namespace cpudev::compiler {

/// Whether `scalar` has no loop, and all its instructions have forms for `count` elements.
bool can_widen(const llvm::Function &scalar, unsigned count, const llvm::TargetMachine &machine);

/// The arguments are as for apply_elementwise().
llvm::Value *widen_function(Definition &body, const llvm::Function &scalar,
                            llvm::ArrayRef<llvm::Value *> arguments, unsigned count);

} // namespace cpudev::compiler
