// retarget: turns Clang's module for spir64 into one for the machine, which ends the front end.
//
// How it works. It sets the machine's triple and data layout, and gives every function and call
// the C calling convention. It drops Clang's metadata on functions and on the module. Unless the
// build shows variables, it drops all debug information but the line tables. Address spaces stay.
//
// Why it is correct. spir64 and the machines agree on the size of every scalar and pointer, and
// Clang has written each alignment and each struct's padding out. The conventions change at both
// ends of every call. read-signatures has taken what the metadata says, and has marked the kernels.
//
// Cost. Linear in the module.
#pragma once

#include "ir/compilation.hpp"

namespace cpudev::compiler {

void retarget(llvm::Module &module, Compilation &compilation);

/// For the function and for the calls in it. The library of built-ins takes this step too.
void use_c_calling_convention(llvm::Function &function);

} // namespace cpudev::compiler
