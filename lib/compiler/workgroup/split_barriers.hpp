// split-barriers: cuts an item function into regions.
#pragma once

#include "ir/compilation.hpp"

namespace cpudev::compiler {

/// Consumes `item`. Without a barrier it is itself the only region.
void split_barriers(llvm::Function &item, Compilation &compilation);

} // namespace cpudev::compiler
