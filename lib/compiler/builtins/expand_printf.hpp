// Passes the arguments of printf to the formatter in library/printf.cl.
#pragma once

#include "builtins/library.hpp"

namespace cpudev::compiler {

/// Replaces each call, since a variadic function can be neither inlined nor vectorized.
void expand_printf(llvm::Function &printf, Library &library);

} // namespace cpudev::compiler
