// The reasons to keep code scalar that need no look at its costs.
#pragma once

#include "ir/compilation.hpp"

namespace cpudev::compiler {

/// Why no form of this item function or region may be vectorized, in words for the remark, or null.
const char *vectorizer_disabled_by(const llvm::Function &function, const Compilation &compilation);

/// The same, or else why this one gains nothing along its own vector axis.
const char *standing_obstacle(const llvm::Function &function, const Compilation &compilation);

bool is_too_long_to_vectorize(const llvm::Function &function);

} // namespace cpudev::compiler
