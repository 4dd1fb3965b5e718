// The compiler's passes.
#pragma once

#include "pass.hpp"

namespace cpudev::compiler {

/// In order. They take the front end's module, and leave one that is ready for LLVM's back end.
llvm::ArrayRef<Pass> pipeline();

/// The checkpoint follows this pass. A later one refuses only a kernel that is near a limit or has
/// unchecked code, as analysis/kernel_summary.hpp tells.
inline constexpr llvm::StringLiteral last_checking_pass = "remove-recursion";

} // namespace cpudev::compiler
