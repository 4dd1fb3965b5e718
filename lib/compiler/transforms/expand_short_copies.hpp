// expand-short-copies: turns short copies and fills into loads and stores, which have vector forms.
#pragma once

#include "ir/compilation.hpp"

namespace cpudev::compiler {

void expand_short_copies(llvm::Function &item, Compilation &compilation);

} // namespace cpudev::compiler
