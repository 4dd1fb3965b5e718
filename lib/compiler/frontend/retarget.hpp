// retarget: turns the front end's module into one for the machine. Address spaces stay.
#pragma once

#include "ir/compilation.hpp"

namespace cpudev::compiler {

void retarget(llvm::Module &module, Compilation &compilation);

} // namespace cpudev::compiler
