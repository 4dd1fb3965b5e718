// report-widths: writes a line for each kernel, which says how wide it runs or why it is scalar.
// `--remarks` shows the lines.
//
// How it works. It reads the facts that choose-widths left on the kernel's regions. One scalar
// region makes the line give its reason. Otherwise the line gives the greatest width.
//
// Why it is correct. It changes no code.
//
// Cost. Linear in the number of regions.
#pragma once

#include "ir/compilation.hpp"

namespace cpudev::compiler {

void report_widths(llvm::Module &module, Compilation &compilation);

} // namespace cpudev::compiler
