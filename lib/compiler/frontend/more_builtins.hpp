// Declares the built-ins that Clang's own table lacks: those of Intel's sub-group extensions, and
// of cl_khr_work_group_uniform_arithmetic. Parsing their hundreds of overloads would slow every
// build, so a name is declared only when Clang has looked for it in vain.
#pragma once

#include <clang/Frontend/CompilerInstance.h>

namespace cpudev::compiler {

/// Call it before the instance runs an action.
void offer_more_builtins(clang::CompilerInstance &clang);

} // namespace cpudev::compiler
