// link-builtins: defines every built-in that the module calls, printf included.
#pragma once

#include "ir/compilation.hpp"

namespace cpudev::compiler {

void link_builtins(llvm::Module &module, Compilation &compilation);

} // namespace cpudev::compiler
