// The reasons to keep code scalar that need no cost model. The passes that only prepare for the
// vectorizer ask here too, so that they leave such code alone.
//
// How it works. It reads the build options, the required group size, and the function's length and
// terminators. Scalar code is always correct, so only one answer is needed for correctness: that an
// `asm goto`, which the vectorizer cannot linearize, disables it.
//
// Cost. Linear in the function.
#pragma once

#include "ir/compilation.hpp"

namespace cpudev::compiler {

/// Why no form of this item function or region may be vectorized, in words for the remark, or null.
const char *vectorizer_disabled_by(const llvm::Function &function, const Compilation &compilation);

/// The same, or else why this one gains nothing along its own vector axis.
const char *standing_obstacle(const llvm::Function &function, const Compilation &compilation);

bool is_too_long_to_vectorize(const llvm::Function &function);

bool has_asm_goto(const llvm::Function &function);

} // namespace cpudev::compiler
