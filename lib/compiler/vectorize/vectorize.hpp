// vectorize: makes from a region the functions that run many items at once.
#pragma once

#include "ir/compilation.hpp"

namespace cpudev::compiler {

/// At the widths that its facts give.
void vectorize(llvm::Function &region, Compilation &compilation);

} // namespace cpudev::compiler
