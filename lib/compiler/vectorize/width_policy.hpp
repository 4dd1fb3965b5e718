// choose-widths: decides how many work-items a region runs at once, or why it stays scalar.
#pragma once

#include "ir/compilation.hpp"

namespace cpudev::compiler {

void choose_width(llvm::Function &region, Compilation &compilation);

} // namespace cpudev::compiler
