// report-widths: writes a line for each kernel, which says how wide it runs or why it is scalar.
#pragma once

#include "ir/compilation.hpp"

namespace cpudev::compiler {

void report_widths(llvm::Module &module, Compilation &compilation);

} // namespace cpudev::compiler
