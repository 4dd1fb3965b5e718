// check-program: fails the build of a program that the later passes could not compile.
//
// How it works. It changes nothing, and demands that:
//
// - whatever is used is defined, unless it may be a built-in or is one of LLVM's intrinsics;
// - each call names its function, and has that function's types;
// - no code takes the address of a function.
//
// Why it is correct. Valid OpenCL C meets all three. Clang cannot check them, as it sees one source
// at a time, and an asm label lets a variable and a function share a symbol. The later passes rely
// on them to inline every call, and to treat each user of a built-in as a call of it.
//
// Cost. Linear in the module.
#pragma once

#include <llvm/IR/Module.h>

namespace cpudev::compiler {

void check_program(llvm::Module &module);

/// check-features: fails the build if a function that close-program has left uses a feature that
/// the device lacks (absent_features.hpp).
void check_features(llvm::Module &module);

} // namespace cpudev::compiler
