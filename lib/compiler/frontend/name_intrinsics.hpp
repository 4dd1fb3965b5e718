// name-intrinsics: replaces calls of OpenCL C's work-item functions, barriers and fences with calls
// of the intrinsics in ir/intrinsics.hpp, which the later passes know.
//
// How it works. A table maps each built-in to an intrinsic. The fences of OpenCL C 1.2 gain their
// memory order as an argument, and every scope is dropped.
//
// Why it is correct. The intrinsics act at the widest scope, which includes the others. A function
// that the program defines has no built-in's symbol, and stays. So does a declaration with another
// result than the built-in's, which link-builtins then reports.
//
// Cost. Linear in the calls.
#pragma once

#include <llvm/IR/Module.h>

namespace cpudev::compiler {

void name_intrinsics(llvm::Module &module);

} // namespace cpudev::compiler
