// The compiler's passes.
#pragma once

#include "pass.hpp"

namespace cpudev::compiler {

/// In order. They take the front end's module, and leave one that is ready for LLVM's back end.
llvm::ArrayRef<Pass> pipeline();

} // namespace cpudev::compiler
