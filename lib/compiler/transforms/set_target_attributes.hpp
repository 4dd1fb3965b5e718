// set-target-attributes: gives a function the attributes that steer code generation.
#pragma once

#include "ir/compilation.hpp"

namespace cpudev::compiler {

void set_target_attributes(llvm::Function &function, Compilation &compilation);

} // namespace cpudev::compiler
